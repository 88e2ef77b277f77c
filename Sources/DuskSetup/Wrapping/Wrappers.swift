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
    let entries = DesktopEntries(in: [folders.data])
    return entries.paths.keys.sorted().compactMap { id in
      guard let app = try? AppID(id), let mark = entries.paths[id]?.first.flatMap(mark(at:))
      else { return nil }
      return Wrapped(app: app, mark: mark)
    }
  }

  package func isWrapped(_ app: AppID) -> Bool { all.contains { $0.app == app } }

  /// Wrapping again, as after an upgrade, refreshes a copy and keeps `forcesTheme`.
  func wrap(_ app: AppID, duskctl: String, forcesTheme: Bool) throws -> [FileChange] {
    let forcedBefore = mark(at: entryPath(app))?.command?.forcesTheme == true
    let command = WrappedCommand(
      script: launcher, duskctl: duskctl, app: app, forcesTheme: forcesTheme || forcedBefore)
    var changes = try wrap(entryPath(app), original: systemEntry(app), through: command)
    changes += try FileChange.write(Array(Self.launcherScript.utf8), to: launcher)
    // A search provider or `gapplication` starts the app by its bus name, past any launcher.
    let service = servicePath(app)
    let original = systemFolders.map { Folders.activationPath(for: app.description, in: $0) }
      .first(where: Files.exists)
    if original != nil || Files.exists(service), !Files.isManaged(service) {
      changes += (try? wrap(service, original: original, through: command)) ?? []
    }
    return changes
  }

  func unwrap(_ app: AppID) throws -> [FileChange] {
    let changes = try unwrap(entryPath(app)) + unwrap(servicePath(app))
    let services = servicePath(app).parentPath
    let isNeeded =
      !all.isEmpty
      || Files.names(in: services).contains {
        mark(at: "\(services)/\($0)") != nil
      }
    return isNeeded || !Files.exists(launcher)
      ? changes : changes + [try FileChange.remove(launcher)]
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

  private func wrap(_ path: String, original: String?, through command: WrappedCommand) throws
    -> [FileChange]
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
    return try FileChange.write(wrapped, to: path)
  }

  private func unwrap(_ path: String) throws -> [FileChange] {
    guard mark(at: path) != nil else { return [] }
    let present = try editable(path)
    if isUneditedCopy(present) { return [try FileChange.remove(path)] }
    return try FileChange.write(WrappedText.unwrap(present), to: path)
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
    guard !Files.isManaged(path) else {
      throw InputError(
        "\(path) is a symlink or read-only, so it was left alone. Edit it where it is managed: a "
          + "wrapped entry has 'duskctl run --app ID --' at the start of each Exec line, and no "
          + "DBusActivatable")
    }
    return try Files.read(path)
  }

  private func entryPath(_ app: AppID) -> String {
    DesktopEntries(in: [folders.data]).paths[app.description]?.first
      ?? "\(folders.applications)/\(app).desktop"
  }

  private func systemEntry(_ app: AppID) -> String? {
    DesktopEntries(in: systemFolders).paths[app.description]?.first
  }

  /// XDG_DATA_DIRS may name the user's folder too.
  private var systemFolders: [String] {
    folders.allData.filter { Files.canonicalPath($0) != Files.canonicalPath(folders.data) }
  }

  private var launcher: String { folders.applications + "/duskd-launch.sh" }

  private func servicePath(_ app: AppID) -> String {
    Folders.activationPath(for: app.description, in: folders.data)
  }
}
