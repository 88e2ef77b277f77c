import DuskCore
import Posix
import Text
import XDG

/// The portal's backends and configuration, and its rules for choosing among them.
package struct BackendChoice {
  package static let settingsInterface = "org.freedesktop.impl.portal.Settings"
  package static let ownBusName = "org.freedesktop.impl.portal.desktop.duskd"

  /// In the generated folder, the desktop's Settings backends as the portal would have ordered them.
  package static let orderFileName = "settings-backends"

  /// What a portal before 1.20.1 reads in place of the system's folder, to have duskd as its backend.
  package static func generatedFolder(in folders: Folders) -> String {
    folders.data + "/duskd/portals"
  }

  package struct Backend {
    /// The file's name, by which configurations know it.
    package let name: String
    package let busName: String
    package let path: String
    package let interfaces: [String]
    let desktops: [String]
  }

  /// All but our own: those for the present desktop first, then by name.
  package let installed: [Backend]
  /// The lowercase names in XDG_CURRENT_DESKTOP.
  private let desktops: [String]
  /// Where `.portal` files and configurations are looked for, the most important first.
  private let portalFolders: [String]
  private let configurationFolders: [String]
  private let version: PortalInstallation.Version

  /// Without an installation, the newest rules apply.
  package init(_ environment: Environment, _ installation: PortalInstallation?) {
    let folders = Folders(environment)
    let desktops = environment.desktops.filter {
      $0.utf8.allSatisfy { AppID.allows($0) && $0 != UInt8(ascii: ".") }
    }
    self.desktops = desktops
    version = installation?.version ?? .withUserFolder
    let builtIn = installation.map { [$0.dataFolder] } ?? []
    let hasOwnFolder = builtIn.contains { Files.exists($0 + "/xdg-desktop-portal/portals") }
    let searched = version < .withUserFolder && hasOwnFolder ? builtIn : folders.allData + builtIn
    portalFolders = searched.map { $0 + "/xdg-desktop-portal/portals" }
    configurationFolders = (folders.allConfig + ["/etc"] + folders.allData + builtIn)
      .map { $0 + "/xdg-desktop-portal" }

    var found: [String: Backend] = [:]
    for folder in portalFolders.reversed() {
      for backend in Files.names(in: folder).compactMap({ Self.backend(at: "\(folder)/\($0)") }) {
        found[backend.name] = backend
      }
    }
    func rank(_ backend: Backend) -> Int {
      desktops.firstIndex(where: backend.desktops.contains) ?? .max
    }
    installed = found.values.filter { $0.busName != Self.ownBusName }
      .sorted { (rank($0), $0.name) < (rank($1), $1.name) }
  }

  /// The configuration files that apply, the one in force first.
  package var configurations: [String] {
    guard version >= .withConfiguration else { return [] }
    let names = desktops.map { $0 + "-portals.conf" } + ["portals.conf"]
    return configurationFolders.flatMap { folder in names.map { "\(folder)/\($0)" } }
      .filter { KeyFile(path: $0)?.entries.contains { $0.group == "preferred" } == true }
  }

  /// The Settings backends in the order in which the portal would ask them, were it not for ours.
  package var settingsOrder: [Backend] {
    let all = installed.filter { $0.interfaces.contains(Self.settingsInterface) }
    guard version >= .withConfiguration else { return all }
    let configuration = configurations.lazy.compactMap { try? Files.read($0) }.first
      .map { KeyFile(PortalConfiguration.withoutOurs($0)) }
    let lists = [Self.settingsInterface, "default"].compactMap {
      configuration?.list("preferred", $0)
    }
    if lists.first?.contains("none") == true { return [] }
    var tiers = lists.map { names in
      let named = names.flatMap { name in all.filter { $0.name == name || name == "*" } }
      // At first, a configuration only filtered.
      let ordered =
        version < .withOneBackend
        ? all.filter { one in named.contains { $0.name == one.name } } : named
      return ordered.indices.filter { index in
        !ordered[..<index].contains { $0.name == ordered[index].name }
      }
      .map { ordered[$0] }
    }
    tiers += [
      all.filter { $0.desktops.contains(where: desktops.contains) },
      all.filter { $0.name == "gtk" },
    ]
    let chosen = tiers.first { !$0.isEmpty } ?? []
    return version == .withOneBackend ? Array(chosen.prefix(1)) : chosen
  }

  /// The bus names to forward to: as remembered at the portal's last start, else worked out now.
  package static func desktopBusNames(_ environment: Environment) -> [String] {
    Files.text("\(generatedFolder(in: Folders(environment)))/\(orderFileName)")?.words
      ?? BackendChoice(environment, nil).settingsOrder.map(\.busName)
  }

  private static func backend(at path: String) -> Backend? {
    guard let name = path.baseName.before(suffix: ".portal"), let file = KeyFile(path: path),
      let busName = file["portal", "DBusName"], let interfaces = file.list("portal", "Interfaces")
    else { return nil }
    return Backend(
      name: name, busName: busName, path: path, interfaces: interfaces,
      desktops: file.list("portal", "UseIn")?.map(\.asciiLowercased) ?? [])
  }
}
