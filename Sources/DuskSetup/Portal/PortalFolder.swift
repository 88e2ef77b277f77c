import DuskCore
import DuskPortal
import Posix
import Text
import XDG

/// The folder that a portal before 1.20.1 reads in place of the system's: every backend as it is
/// installed, but with ours the only one for Settings.
package struct PortalFolder {
  /// The same as dbus/duskd.portal. Before 1.18, a file without `UseIn` is rejected.
  package static let ownPortalFile = """
    [portal]
    DBusName=\(BackendChoice.ownBusName)
    Interfaces=\(BackendChoice.settingsInterface);
    UseIn=duskd;

    """

  package let path: String

  package init(_ folders: Folders) { path = BackendChoice.generatedFolder(in: folders) }

  /// The folder that the drop-in names, whatever XDG_DATA_HOME is in the portal's unit.
  package init(ofPortalIn environment: Environment) {
    let named = environment["XDG_DESKTOP_PORTAL_DIR"].flatMap {
      $0.hasSuffix("/duskd/portals") ? $0 : nil
    }
    path = named ?? PortalFolder(Folders(environment)).path
  }

  package func generate(from backends: BackendChoice, version: PortalInstallation.Version) throws
    -> [FileChange]
  {
    var files = [
      "duskd.portal": Array(Self.ownPortalFile.utf8),
      BackendChoice.orderFileName: Array(
        backends.settingsOrder.map { $0.busName + "\n" }.joined().utf8),
    ]
    for backend in backends.installed {
      let others = backend.interfaces.filter { $0 != BackendChoice.settingsInterface }
      guard !others.isEmpty else { continue }
      var lines = try Files.read(backend.path).rawLines
      for entry in KeyFile(lines: lines).entries where entry.key == "Interfaces" {
        lines[entry.line] = Array("Interfaces=\(others.joined(separator: ";"));".utf8)
      }
      files[backend.path.baseName] = Array(rawLines: lines)
    }
    if version >= .withConfiguration {
      // With this folder named, the portal reads no configuration from anywhere else.
      let inForce = try backends.configurations.first.map { try Files.read($0) } ?? []
      files["portals.conf"] = PortalConfiguration.preferring([BackendChoice.ownName], in: inForce)
    }
    return try files.sorted { $0.key < $1.key }.flatMap {
      try FileChange.write($1, to: "\(path)/\($0)")
    }
      + removeFiles { files[$0] == nil }
  }

  func remove() throws -> [FileChange] {
    let changes = try removeFiles { _ in true }
    for folder in [path, path.parentPath] { try? Files.remove(folder) }
    return changes
  }

  private func removeFiles(where isUnwanted: (String) -> Bool) throws -> [FileChange] {
    try Files.names(in: path).filter(isUnwanted).map { try FileChange.remove("\(path)/\($0)") }
  }
}
