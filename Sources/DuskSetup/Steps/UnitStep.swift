import DBus
import DuskBus
import DuskFiles
import Linux

/// Has systemd start the daemon with the sessions that it runs.
struct UnitStep: SetupStep {
  private static let unit = "duskd.service"

  let setup: Setup
  private var state: String? { setup.session?.bus.state(ofUnitFile: Self.unit) }

  func apply(with files: UserFiles) -> [SetupFact] {
    guard let state, state != "enabled" else { return [] }
    return attempt {
      let arguments: [Value] = [.strings([Self.unit]), .bool(false), .bool(false)]
      let changes = try setup.session?.bus.wait(.systemd, "EnableUnitFiles", arguments).last
      for path in (changes?.elements ?? []).compactMap({ $0.elements.dropFirst().first?.string }) {
        files.note(.wrote(path))
      }
    }
  }

  func check() -> [SetupFact] { [nil, "enabled"].contains(state) ? [] : [.unitOff(Self.unit)] }

  /// By its link, so that no user manager has to run. A package enables it for every user, and that
  /// is the administrator's to undo.
  func undo(with files: UserFiles) -> [SetupFact] {
    setup.places.all.flatMap { place in
      let folder = place.folders.config + "/systemd/user/graphical-session.target.wants"
      guard Files.exists("\(folder)/\(Self.unit)") else { return [SetupFact]() }
      defer { Files.removeIfEmpty(folder: folder) }
      return attempt { try files.remove("\(folder)/\(Self.unit)") }
    }
  }
}
