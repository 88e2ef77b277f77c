import DuskApps
import DuskCore
import DuskLaunch
import Posix
import Text
import XDG

/// The user-level desktop entries and service files that send an app through `duskctl run`.
package struct Wrappers {
  package struct Wrapped {
    package let app: AppID
    package let mark: WrappedText.Mark
  }

  private static let alternative = "'duskctl enable' reaches apps without wrapping"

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
    let path = entryPath(app)
    let script = scriptPath(app)
    guard let prefix = WrappedCommand.prefix(for: script) else {
      throw InputError(
        "some launchers could not start \(script), for the signs in its path. \(Self.alternative)")
    }
    let entry = try wrapped(path, original: systemEntry(app), prefix: prefix)
    // A search provider or `gapplication` starts the app by its bus name, past any launcher.
    let servicePath = servicePath(app)
    let original = folders.systemData.map { Folders.activationPath(for: app.description, in: $0) }
      .first(where: Files.exists)
    let hasService = original != nil || Files.exists(servicePath)
    let service = hasService ? try wrapped(servicePath, original: original, prefix: prefix) : nil

    // First, so that no entry ever calls a script that is not there.
    let forcedBefore = mark(at: path).flatMap(run(of:))?.forcesTheme == true
    let launcher = LauncherScript(
      run: (duskctl, forcesTheme || forcedBefore),
      exec: WrappedCommand.innerCommand(of: WrappedText.exec(of: entry)))
    try files.write(launcher.text(for: app).rawBytes, to: script, mode: 0o755)
    guard Files.isExecutable(script) else {
      throw InputError("\(script) cannot be run. \(Self.alternative)")
    }
    if let service { try files.write(service, to: servicePath) }
    try files.write(entry, to: path)
  }

  /// The script stays, since the user may have copied the entry to anywhere, as to autostart.
  func unwrap(_ app: AppID, with files: UserFiles) throws {
    let exec = mark(at: entryPath(app)).map { WrappedCommand.innerCommand(of: $0.exec) }
    try unwrap(servicePath(app), with: files)
    try unwrap(entryPath(app), with: files)
    if let exec, Files.exists(scriptPath(app)) {
      try files.write(
        LauncherScript(run: nil, exec: exec).text(for: app).rawBytes, to: scriptPath(app))
    }
  }

  /// Why a wrapped entry no longer matches what is installed, if it does not.
  package func staleness(of wrapped: Wrapped) -> String? {
    guard let script = WrappedCommand.call(in: wrapped.mark.exec)?.script else {
      return "its Exec line was changed"
    }
    guard Files.exists(script), let duskctl = run(of: wrapped.mark)?.duskctl else {
      return "\(script) is gone"
    }
    if !Files.isExecutable(duskctl) { return "\(duskctl) is gone" }
    guard wrapped.mark.source != nil else { return nil }
    guard let source = systemEntry(wrapped.app), let bytes = try? Files.read(source) else {
      return "the app is no longer installed"
    }
    return bytes.checksum == wrapped.mark.checksum ? nil : "\(source) has changed"
  }

  private func wrapped(_ path: String, original: String?, prefix: String) throws
    -> [UInt8]
  {
    let present = Files.exists(path) ? try editable(path) : nil
    var text = present.map(WrappedText.unwrap)
    var source: String?
    if let original, present.map(isUneditedCopy) ?? true {
      text = try Files.read(original)
      source = original
    }
    guard let text,
      let wrapped = WrappedText.wrap(
        text, prefix: prefix, source: source, program: program(of: text, at: source))
    else {
      throw InputError(
        "\(source ?? path) has no Exec line that can be wrapped safely. \(Self.alternative)")
    }
    return wrapped
  }

  private func unwrap(_ path: String, with files: UserFiles) throws {
    guard mark(at: path) != nil else { return }
    let present = try editable(path)
    if isUneditedCopy(present) { return try files.remove(path) }
    try files.write(WrappedText.unwrap(present), to: path)
  }

  /// A file that goes when the app is removed. Nil if none is certain to be there until then.
  private func program(of entry: [UInt8], at source: String?) -> String? {
    let command = ExecLine.withoutEnv(WrappedText.exec(of: entry))
    guard let first = command.first else { return nil }
    // Flatpak exports a command beside the folder of its entries.
    let exported = source.flatMap { source in
      source.baseName.before(suffix: ".desktop").map {
        "\(source.parentPath.parentPath.parentPath)/bin/\($0)"
      }
    }
    let program = first.baseName == "flatpak" ? exported ?? first : first
    let isAnchored = program.hasPrefix("/") || program == program.baseName
    return isAnchored && Environment.current.path(of: program) != nil ? program : nil
  }

  private func run(of mark: WrappedText.Mark) -> (duskctl: String, forcesTheme: Bool)? {
    guard let call = WrappedCommand.call(in: mark.exec) else { return nil }
    return call.duskctl.map { ($0, call.forcesTheme) }
      ?? Files.text(call.script).flatMap(LauncherScript.run(in:))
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
    try UserFiles.requireEditable(path, remedy: Self.alternative)
    return try Files.read(path)
  }

  private func entryPath(_ app: AppID) -> String {
    InstalledApps(in: [folders.data]).paths[app]?.first
      ?? "\(folders.applications)/\(InstalledApps(folders).entryNames[app] ?? app.description).desktop"
  }

  private func systemEntry(_ app: AppID) -> String? {
    InstalledApps(in: folders.systemData).paths[app]?.first
  }

  private func scriptPath(_ app: AppID) -> String {
    "\(folders.applications)/duskd-launchers/\(app)"
  }

  private func servicePath(_ app: AppID) -> String {
    Folders.activationPath(for: app.description, in: folders.data)
  }
}
