import DuskApps
import DuskCore
import Posix
import Text
import XDG

/// The user-level desktop entries and service files that send an app through `duskctl run`.
package struct Wrappers {
  package struct Wrapped {
    package let app: AppID
    package let mark: WrappedText.Mark
  }

  /// A file and not `sh -c`, since xdg-open and dbus-broker each read the quotes of an Exec line
  /// their own way. It stays when duskd is removed.
  private static let launcherScript = """
    # Entries wrapped by duskctl run this as: DUSKCTL run OPTIONS -- COMMAND
    # Without duskctl, the command starts all the same.
    [ -x "$1" ] && exec "$@"
    while [ $# -gt 1 ] && [ "$1" != -- ]; do shift; done
    shift
    exec "$@"

    """

  private let folders: Folders

  package init(_ folders: Folders) { self.folders = folders }

  package var all: [Wrapped] {
    InstalledApps(in: [folders.data]).paths.sorted { $0.key < $1.key }.compactMap { app, paths in
      mark(at: paths[0]).map { Wrapped(app: app, mark: $0) }
    }
  }

  package func isWrapped(_ app: AppID) -> Bool { all.contains { $0.app == app } }

  /// Wrapping again, as after an upgrade, refreshes a copy and keeps `forcesTheme`.
  func wrap(_ app: AppID, duskctl: String, forcesTheme: Bool, with files: UserFiles) throws {
    let forcedBefore = mark(at: entryPath(app))?.command?.forcesTheme == true
    let command = WrappedCommand(
      script: launcher, duskctl: duskctl, app: app, forcesTheme: forcesTheme || forcedBefore)
    let entry = try wrapped(entryPath(app), original: systemEntry(app), through: command)
    // First, so that no entry ever calls a script that is not there.
    try files.write(Array(Self.launcherScript.utf8), to: launcher)
    try files.write(entry, to: entryPath(app))
    // A search provider or `gapplication` starts the app by its bus name, past any launcher.
    let service = servicePath(app)
    let original = folders.systemData.map { Folders.activationPath(for: app.description, in: $0) }
      .first(where: Files.exists)
    if original != nil || Files.exists(service) {
      try files.write(wrapped(service, original: original, through: command), to: service)
    }
  }

  func unwrap(_ app: AppID, with files: UserFiles) throws {
    try unwrap(entryPath(app), with: files)
    try unwrap(servicePath(app), with: files)
    let services = servicePath(app).parentPath
    let isNeeded =
      !all.isEmpty || Files.names(in: services).contains { mark(at: "\(services)/\($0)") != nil }
    if !isNeeded { try files.remove(launcher) }
  }

  /// Why a wrapped entry no longer matches what is installed, if it does not.
  package func staleness(of wrapped: Wrapped) -> String? {
    if !Files.exists(launcher) { return "\(launcher) is gone" }
    guard let duskctl = wrapped.mark.command?.duskctl else { return "its Exec line was changed" }
    if !Files.isExecutable(duskctl) { return "\(duskctl) is gone" }
    guard wrapped.mark.source != nil else { return nil }
    guard let source = systemEntry(wrapped.app), let bytes = try? Files.read(source) else {
      return "the app is no longer installed"
    }
    return bytes.checksum == wrapped.mark.checksum ? nil : "\(source) has changed"
  }

  private func wrapped(_ path: String, original: String?, through command: WrappedCommand) throws
    -> [UInt8]
  {
    let present = Files.exists(path) ? try editable(path) : nil
    var text = present.map(WrappedText.unwrap)
    var source: String?
    if let original, present.map(isUneditedCopy) ?? true {
      text = try Files.read(original)
      source = original
    }
    guard let wrapped = text.flatMap({ WrappedText.wrap($0, through: command, source: source) })
    else {
      throw InputError(
        "\(source ?? path) has no Exec line to wrap. Start the app with 'duskctl run' instead")
    }
    return wrapped
  }

  private func unwrap(_ path: String, with files: UserFiles) throws {
    guard mark(at: path) != nil else { return }
    let present = try editable(path)
    if isUneditedCopy(present) { return try files.remove(path) }
    try files.write(WrappedText.unwrap(present), to: path)
  }

  private func mark(at path: String) -> WrappedText.Mark? {
    (try? Files.read(path)).flatMap(WrappedText.mark)
  }

  /// A copy that the user has edited has become the user's own entry.
  private func isUneditedCopy(_ bytes: [UInt8]) -> Bool {
    guard let mark = WrappedText.mark(of: bytes), mark.source != nil else { return false }
    return mark.checksum == WrappedText.unwrap(bytes).checksum
  }

  private func editable(_ path: String) throws -> [UInt8] {
    try UserFiles.requireEditable(
      path,
      remedy: "edit it where it is managed: a wrapped entry has 'duskctl run --app ID --' at the "
        + "start of each Exec line, and no DBusActivatable")
    return try Files.read(path)
  }

  private func entryPath(_ app: AppID) -> String {
    InstalledApps(in: [folders.data]).paths[app]?.first
      ?? "\(folders.applications)/\(app).desktop"
  }

  private func systemEntry(_ app: AppID) -> String? {
    InstalledApps(in: folders.systemData).paths[app]?.first
  }

  private var launcher: String { folders.applications + "/duskd-launch.sh" }

  private func servicePath(_ app: AppID) -> String {
    Folders.activationPath(for: app.description, in: folders.data)
  }
}
