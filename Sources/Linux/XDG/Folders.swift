/// The XDG base folders.
package struct Folders: Sendable {
  package let home: String
  package let config: String
  package let data: String
  package let state: String
  package let cache: String
  package let runtime: String?
  /// The user's folder first, then the system's in order of precedence.
  package let allConfig: [String]
  package let allData: [String]

  package init(_ environment: Environment) {
    // The specification says to ignore relative paths.
    func absolute(_ name: String) -> String? {
      environment[name].flatMap { $0.hasPrefix("/") ? $0 : nil }
    }
    func list(_ name: String, or standard: [String]) -> [String] {
      let folders = environment.list(name).filter { $0.hasPrefix("/") }
      return folders.isEmpty ? standard : folders
    }
    home = environment.home
    config = absolute("XDG_CONFIG_HOME") ?? home + "/.config"
    data = absolute("XDG_DATA_HOME") ?? home + "/.local/share"
    state = absolute("XDG_STATE_HOME") ?? home + "/.local/state"
    cache = absolute("XDG_CACHE_HOME") ?? home + "/.cache"
    runtime = absolute("XDG_RUNTIME_DIR")
    allConfig = [config] + list("XDG_CONFIG_DIRS", or: ["/etc/xdg"])
    allData = [data] + list("XDG_DATA_DIRS", or: ["/usr/local/share", "/usr/share"])
  }

  /// XDG_DATA_DIRS may name the user's folder too.
  package var systemData: [String] {
    let own = Files.canonicalPath(data) ?? data
    return allData.filter { Files.canonicalPath($0) ?? $0 != own }
  }

  package func activationFile(for name: String) -> String? {
    allData.map { Self.activationPath(for: name, in: $0) }.first(where: Files.exists)
  }

  package static func activationPath(for name: String, in dataFolder: String) -> String {
    "\(dataFolder)/dbus-1/services/\(name).service"
  }

  /// A folder for sockets, which only the user can enter. It is made if need be.
  package func privateRuntimeFolder(_ name: String) throws -> String {
    guard let runtime else { throw InputError("XDG_RUNTIME_DIR is not set") }
    let folder = "\(runtime)/\(name)"
    try Files.createFolder(folder)
    guard Files.isPrivate(folder) else {
      throw InputError("\(folder) is open to other users; run chmod 700 on it")
    }
    return folder
  }

  /// `display` is as in WAYLAND_DISPLAY.
  package func waylandSocket(_ display: String) -> String {
    display.hasPrefix("/") ? display : "\(runtime ?? "")/\(display)"
  }
}
