import DuskCore
import DuskPortal
import Posix
import Text
import XDG

/// The user-level files that make duskd the portal's Settings backend.
///
/// A file that `enable` creates says so in its first line, with its checksum and the number of
/// folders made for it. So `disable` needs no record of its own, and spares what was edited since.
package struct PortalSetup {
  private static let stamp = "# Written by 'duskctl portal enable': "

  private let environment: Environment
  private let folders: Folders
  private let folder: PortalFolder

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
    folder = PortalFolder(folders)
  }

  private var dropIn: String {
    folders.config + "/systemd/user/xdg-desktop-portal.service.d/duskd.conf"
  }
  private var portalFile: String { folders.data + "/xdg-desktop-portal/portals/duskd.portal" }
  private var configurationFolder: String { folders.config + "/xdg-desktop-portal" }

  /// The files that hold something of ours.
  package var files: [String] {
    let configurations = Files.names(in: configurationFolder).filter {
      $0.hasSuffix("portals.conf")
    }
    return ([dropIn, portalFile] + configurations.map { "\(configurationFolder)/\($0)" }).filter {
      guard let bytes = try? Files.read($0) else { return false }
      return bytes.starts(with: Self.stamp.utf8) || PortalConfiguration.withoutOurs(bytes) != bytes
    }
  }

  /// Reports each change as it is made, since a later step may fail.
  package func enable(
    for portal: PortalInstallation, duskctl: String, report: ([FileChange]) -> Void
  ) throws {
    let backends = BackendChoice(environment, portal)
    guard portal.version >= .withUserFolder else {
      report(try folder.generate(from: backends, version: portal.version))
      return report(try create(dropIn, Array(dropInText(duskctl, backends).utf8)))
    }
    report(try undo(dropIn) + folder.remove())
    report(try create(portalFile, Array(PortalFolder.ownPortalFile.utf8)))

    // The others stay in the list, so that Settings outlives duskd.
    let preferred = [BackendChoice.ownName] + backends.settingsOrder.map(\.name)
    let name = backends.desktops.first.map { $0 + "-portals.conf" } ?? "portals.conf"
    let inForce = backends.configurations.first
    let isUsersOwn =
      inForce?.parentPath == configurationFolder && inForce?.baseName != "portals.conf"
    let path = (isUsersOwn ? inForce : nil) ?? "\(configurationFolder)/\(name)"
    let carried = try inForce.map { try Files.read($0) } ?? []
    guard Files.exists(path) else {
      return report(try create(path, PortalConfiguration.preferring(preferred, in: carried)))
    }
    let present = try Files.read(path)
    if KeyFile(present).list("preferred", BackendChoice.settingsInterface)?.first == preferred[0] {
      return
    }
    guard !Files.isManaged(path) else {
      throw Self.leftAlone(
        path, "is a symlink or read-only", "[preferred]\n" + PortalConfiguration.entry(preferred))
    }
    report(
      try FileChange.write(
        PortalConfiguration.preferring(preferred, in: present, hiding: carried), to: path))
  }

  package func disable(report: ([FileChange]) -> Void) throws {
    for path in files { report(try undo(path)) }
    report(try folder.remove())
  }

  private func create(_ path: String, _ body: [UInt8]) throws -> [FileChange] {
    let present = try? Files.read(path)
    if present?.suffix(body.count).elementsEqual(body) == true { return [] }
    let previous = present.flatMap(Self.readStamp)
    guard !Files.exists(path) || previous?.isUnedited == true && !Files.isManaged(path) else {
      throw Self.leftAlone(path, "was not written by duskctl", String(bytes: body))
    }
    var (newFolders, parent) = (0, path.parentPath)
    while !Files.exists(parent) { (newFolders, parent) = (newFolders + 1, parent.parentPath) }
    let stamp = "\(Self.stamp)\(body.checksum) \(previous?.newFolders ?? newFolders)\n"
    do {
      return try FileChange.write(stamp.utf8 + body, to: path)
    } catch {
      throw Self.leftAlone(path, "cannot be written (\(error))", String(bytes: body))
    }
  }

  private func undo(_ path: String) throws -> [FileChange] {
    guard files.contains(path) else { return [] }
    guard !Files.isManaged(path) else {
      throw InputError(
        "\(path) is a symlink or read-only, so it was left alone; take duskd out of it")
    }
    let bytes = try Files.read(path)
    guard let stamp = Self.readStamp(bytes) else {
      return try FileChange.write(PortalConfiguration.withoutOurs(bytes), to: path)
    }
    guard stamp.isUnedited || path.parentPath != configurationFolder else {
      return try FileChange.write(PortalConfiguration.withoutOurs(stamp.body), to: path)
    }
    // Under this name, what the user has added is kept but not read.
    let kept = stamp.isUnedited ? [] : try FileChange.write(bytes, to: path + ".disabled")
    let change = try FileChange.remove(path)
    var parent = path.parentPath
    for _ in 0..<stamp.newFolders where (try? Files.remove(parent)) != nil {
      parent = parent.parentPath
    }
    return kept + [change]
  }

  private static func readStamp(_ bytes: [UInt8]) -> (
    body: [UInt8], isUnedited: Bool, newFolders: Int
  )? {
    let line = bytes.prefix { $0 != 0x0a }
    guard let words = String(bytes: line).after(prefix: stamp)?.words, words.count == 2 else {
      return nil
    }
    let body = Array(bytes.dropFirst(line.count + 1))
    return (body, words[0] == body.checksum, Int(UInt8(words[1]) ?? 0))
  }

  private static func leftAlone(_ path: String, _ reason: String, _ text: String) -> ManualEdit {
    ManualEdit(
      reason: "\(path) \(reason), so it was left alone. Put these lines in it", lines: text)
  }

  private func dropInText(_ duskctl: String, _ backends: BackendChoice) -> String {
    func quoted(_ word: String) -> String {
      "\"" + word.escaping(["\\": "\\\\", "\"": "\\\"", "%": "%%", "\n": "\\n"]) + "\""
    }
    let script = """
      "$0" portal refresh && exit; to=$1; shift; mkdir -p "$to"; rm -f "$to"/*; \
      for from; do cp -f "$from"/*.portal "$from"/*portals.conf "$to"; done 2>/dev/null; true
      """
    // The most important folder is copied last.
    let sources = (backends.configurationFolders + backends.portalFolders).reversed()
    let words = ([script, duskctl, folder.path] + sources).map { quoted($0.escaping(["$": "$$"])) }
    return """
      # The folder is made anew at each start. Should duskctl be gone, it gets the stock files.
      [Service]
      Environment=\(quoted("XDG_DESKTOP_PORTAL_DIR=" + folder.path))
      ExecStartPre=-/bin/sh -c \(words.joined(separator: " "))

      """
  }
}
