import DBus
import DuskBus
import DuskFiles
import Linux

/// What starts the daemon with a desktop that runs autostart entries, or with a Wayland compositor.
/// Both do nothing where they are not needed.
struct StarterStep: SetupStep {
  private static let pathUnit = "duskd-login.path"
  private static let dropInText = "[Unit]\nWants=\(pathUnit)\n"

  let setup: Setup
  private var folders: Folders { setup.places.ofServices.folders }

  func apply(with files: UserFiles) -> [SetupFact] {
    (setup.isForSystemd
      ? attempt { try files.create(dropIn(in: folders).path, Self.dropInText) } : [])
      + attempt { try files.create(entry(in: folders).path, entryText) } + setWatching(true)
  }

  func check() -> [SetupFact] {
    let entry = entry(in: folders)
    var facts = entry.lacks(entryText)
    // A desktop's settings turn an entry off in one of these ways.
    let keys = KeyFile(path: entry.path)
    if keys?["Desktop Entry", "Hidden"] == "true"
      || keys?["Desktop Entry", "X-GNOME-Autostart-enabled"] == "false"
    {
      facts = [.autostartOff(entry.path)]
    }
    if setup.isForSystemd { facts += dropIn(in: folders).lacks(Self.dropInText) }
    guard let session = setup.session else { return facts }
    if !session.hasSystemd, setup.environment["WAYLAND_DISPLAY"] != nil {
      facts.append(.needsStartByCompositor)
    }
    let isInstalled = session.bus.state(ofUnitFile: Self.pathUnit) != nil
    let activity = session.bus.property("ActiveState", of: .unit(Self.pathUnit))?.string
    return facts + (isInstalled && activity != "active" ? [.unitOff(Self.pathUnit)] : [])
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    setup.places.all.flatMap { [entry(in: $0.folders), dropIn(in: $0.folders)] }
      .flatMap { $0.withdraw(with: files) } + setWatching(false)
  }

  /// The user manager may outlast this login, and would read its new files only at its next start.
  private func setWatching(_ isWatching: Bool) -> [SetupFact] {
    guard let session = setup.session, session.hasSystemd else { return [] }
    let command = ["systemctl", "--user", isWatching ? "start" : "stop", Self.pathUnit]
    defer {
      _ = try? Process.output(of: command, environment: setup.environment, limit: .seconds(10))
    }
    return attempt(session.rereadFiles)
  }

  private func dropIn(in folders: Folders) -> OwnLines {
    OwnLines(
      path: folders.config + "/systemd/user/default.target.d/duskd.conf", marks: [Self.pathUnit])
  }

  private func entry(in folders: Folders) -> OwnLines {
    OwnLines(path: folders.config + "/autostart/duskd.desktop", marks: [Login.command])
  }

  private var entryText: String {
    let program = KeyFile.escape(ExecLine.quote(setup.duskctl).escaping(["%": "%%"]))
    return """
      [Desktop Entry]
      Type=Application
      Name=duskd
      TryExec=\(KeyFile.escape(setup.duskctl))
      Exec=\(program) \(Login.command) \(Login.Starter.autostart.rawValue)
      X-systemd-skip=true

      """
  }
}
