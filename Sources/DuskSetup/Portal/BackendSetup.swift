import DuskPortal
import Posix
import XDG

/// The files with which duskd 1.0 made itself the portal's Settings backend. They work until
/// `enable` or `disable` takes them away.
package struct BackendSetup {
  /// The same as dbus/duskd.portal. Before 1.18, a file without `UseIn` is rejected.
  private static let ownPortalFile = """
    [portal]
    DBusName=\(BackendChoice.ownBusName)
    Interfaces=\(BackendChoice.settingsInterface);
    UseIn=duskd;

    """

  private let environment: Environment
  private let folders: Folders

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
  }

  /// Those that hold something of ours, but for the drop-in, whose place the front's takes.
  package var paths: [String] { [portalFile].filter(UserFiles.isOurs) + configurations }

  func undo(_ files: UserFiles) throws {
    try files.withdraw(portalFile)
    for path in configurations {
      if UserFiles.isOurs(path) {
        try files.withdraw(path, keeping: PortalConfiguration.withoutOurs)
      } else {
        try UserFiles.requireEditable(path, remedy: "take duskd out of it")
        try files.write(PortalConfiguration.withoutOurs(Files.read(path)), to: path)
      }
    }
    let folder = BackendChoice.generatedFolder(in: folders)
    for name in Files.names(in: folder) { try files.remove("\(folder)/\(name)") }
    for path in [folder, folder.parentPath] { try? Files.remove(path) }
  }

  /// The drop-in runs this at each start of a portal before 1.20.1, which then reads one folder in
  /// place of the system's: every backend as it is installed, with ours the only one for Settings.
  ///
  /// It takes no lock, since `disable` holds that while it waits for the portal.
  package func refreshFolder() throws {
    let backends = BackendChoice(environment, try PortalInstallation(environment))
    let order = backends.settingsOrder.map { $0.busName + "\n" }.joined()
    var files = [
      "duskd.portal": Array(Self.ownPortalFile.utf8),
      BackendChoice.orderFileName: Array(order.utf8),
    ]
    for backend in backends.installed {
      let others = backend.interfaces.filter { $0 != BackendChoice.settingsInterface }
      guard !others.isEmpty else { continue }
      // In a key file, the last entry wins.
      let entry = "\n[portal]\nInterfaces=\(others.joined(separator: ";"));\n"
      files[backend.path.baseName] = try Files.read(backend.path) + entry.utf8
    }
    let inForce = try backends.configurations.first.map { try Files.read($0) } ?? []
    files["portals.conf"] =
      inForce + "\n[preferred]\n\(BackendChoice.settingsInterface)=duskd;\n".utf8

    // The drop-in names the folder, whatever XDG_DATA_HOME is in the portal's unit.
    let named = environment["XDG_DESKTOP_PORTAL_DIR"].flatMap {
      $0.hasSuffix("/duskd/portals") ? $0 : nil
    }
    let folder = named ?? BackendChoice.generatedFolder(in: folders)
    for (name, bytes) in files {
      try Files.replace("\(folder)/\(name)", with: bytes, durably: false)
    }
    for name in Files.names(in: folder) where files[name] == nil {
      try Files.remove("\(folder)/\(name)")
    }
  }

  private var portalFile: String { folders.data + "/xdg-desktop-portal/portals/duskd.portal" }

  private var configurations: [String] {
    let folder = folders.config + "/xdg-desktop-portal"
    return Files.names(in: folder).filter { $0.hasSuffix("portals.conf") }
      .map { "\(folder)/\($0)" }.filter { path in
        guard let bytes = try? Files.read(path) else { return false }
        return UserFiles.isOurs(path) || PortalConfiguration.withoutOurs(bytes) != bytes
      }
  }
}
