import Linux

/// Which backends the portal asks for settings, by the rules of its release 1.20.
package enum SettingsBackends {
  private struct Backend {
    /// The file's name, by which configurations know it.
    let name: String
    let busName: String
    let desktops: [String]
  }

  private static let interface = "org.freedesktop.impl.portal.Settings"

  /// In the order in which it asks them.
  package static func busNames(in environment: Environment) -> [String] {
    let all = installed(in: environment)
    let configuration = configuration(in: environment)
    let lists = [interface, "default"].compactMap { configuration?.list("preferred", $0) }
    guard lists.first?.contains("none") != true else { return [] }
    let configured = lists.map { names in
      names.flatMap { name in all.filter { $0.name == name || name == "*" } }
    }
    let fallbacks = [
      all.filter { $0.desktops.contains(where: environment.desktops.contains) },
      all.filter { $0.name == "gtk" },
    ]
    let chosen = (configured + fallbacks).first { !$0.isEmpty } ?? []
    return chosen.map(\.busName).withoutRepeats
  }

  /// Those for the present desktop first, then by name.
  private static func installed(in environment: Environment) -> [Backend] {
    let folders = environment.folders.allData.map { $0 + "/xdg-desktop-portal/portals" }
    func rank(_ backend: Backend) -> Int {
      environment.desktops.firstIndex(where: backend.desktops.contains) ?? .max
    }
    return Files.paths(in: folders).values.compactMap(backend(at:))
      .sorted { (rank($0), $0.name) < (rank($1), $1.name) }
  }

  private static func backend(at path: String) -> Backend? {
    guard let name = path.baseName.before(suffix: ".portal"), let file = KeyFile(path: path),
      let busName = file["portal", "DBusName"],
      file.list("portal", "Interfaces")?.contains(interface) == true
    else { return nil }
    return Backend(
      name: name, busName: busName,
      desktops: file.list("portal", "UseIn")?.map(\.asciiLowercased) ?? [])
  }

  private static func configuration(in environment: Environment) -> KeyFile? {
    let folders = environment.folders
    let names = environment.desktops.map { $0 + "-portals.conf" } + ["portals.conf"]
    let paths = (folders.allConfig + ["/etc"] + folders.allData).flatMap { folder in
      names.map { "\(folder)/xdg-desktop-portal/\($0)" }
    }
    return paths.lazy.compactMap(KeyFile.init(path:))
      .first { $0.entries.contains { $0.group == "preferred" } }
  }
}
