import DuskBus
import DuskFiles
import Linux

/// The files with which release 1.0 made duskd the portal's Settings backend.
package struct BackendFiles: Migration {
  private static let stamp = "# Written by 'duskctl portal enable': "

  private let dropIn: String
  private let portalFile: String
  private let configurationFolder: String
  /// What a portal before 1.20.1 read in place of the system's folder.
  private let portalFolder: String
  /// What it reads otherwise, the most important first.
  private let stockFolders: [String]

  package init(_ folders: Folders) {
    dropIn = FrontFiles(folders).dropIn
    portalFile = folders.data + "/xdg-desktop-portal/portals/duskd.portal"
    configurationFolder = folders.config + "/xdg-desktop-portal"
    portalFolder = folders.data + "/duskd/portals"
    stockFolders =
      (folders.allConfig + folders.systemData).map { $0 + "/xdg-desktop-portal" }
      + folders.systemData.map { $0 + "/xdg-desktop-portal/portals" }
  }

  package var isDue: Bool {
    Files.exists(portalFolder + "/duskd.portal") || [dropIn, portalFile].contains(where: isStamped)
  }

  /// The files that `isDue` looks for go last, so that an interrupted run is taken up again.
  func run(with files: UserFiles) -> [any Error] {
    Files.names(in: configurationFolder).filter { $0.hasSuffix("portals.conf") }
      .attemptEach { try takeOursOut(of: "\(configurationFolder)/\($0)", with: files) }
      + [files].attemptEach(makePortalFolderStock)
      + [dropIn, portalFile].attemptEach { try files.withdraw($0, stamp: Self.stamp) }
  }

  /// Not a part of `run`: a portal that is starting, or that the user has pointed there with
  /// XDG_DESKTOP_PORTAL_DIR, would be left with no backend at all.
  package func removePortalFolder(with files: UserFiles) throws {
    for name in Files.names(in: portalFolder) { try files.remove("\(portalFolder)/\(name)") }
    for path in [portalFolder, portalFolder.parentPath] { Files.removeIfEmpty(folder: path) }
  }

  private func takeOursOut(of path: String, with files: UserFiles) throws {
    guard !isStamped(path) else {
      return try files.withdraw(path, stamp: Self.stamp, keeping: PortalConfiguration.withoutOurs)
    }
    guard let bytes = try? Files.read(path),
      case let original = PortalConfiguration.withoutOurs(bytes), original != bytes
    else { return }
    try UserFiles.requireEditable(path, remedy: "take duskd out of it")
    try files.write(original, to: path)
  }

  /// Copies of the real files take the place of those that gave Settings to duskd.
  private func makePortalFolderStock(with files: UserFiles) throws {
    let ownFile = "duskd.portal"
    guard Files.exists("\(portalFolder)/\(ownFile)") else { return }
    let stock = Files.paths(in: stockFolders).filter {
      [".portal", "portals.conf"].contains(where: $0.key.hasSuffix)
    }
    for (name, path) in stock { try files.write(Files.read(path), to: "\(portalFolder)/\(name)") }
    let others = Files.names(in: portalFolder).filter { stock[$0] == nil && $0 != ownFile }
    for name in others + [ownFile] { try files.remove("\(portalFolder)/\(name)") }
  }

  private func isStamped(_ path: String) -> Bool { Files.text(path)?.hasPrefix(Self.stamp) == true }
}
