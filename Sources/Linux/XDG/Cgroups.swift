/// Where a process stands among the control groups, which systemd names after its units.
package struct Cgroups: Hashable, Sendable {
  /// By controller.
  private var paths: [String: String] = [:]

  /// From the text of /proc/PID/cgroup.
  package init(_ text: String) {
    for line in text.parts("\n") {
      if let (controller, path) = line.cut(at: ":")?.after.cut(at: ":") { paths[controller] = path }
    }
  }

  package init(of pid: Int32) throws(SystemError) {
    self.init(String(bytes: try Files.read("/proc/\(pid)/cgroup")))
  }

  /// The path in the unified hierarchy.
  package var unifiedPath: String? { paths[""] }

  /// The id that the process's unit is named for, by the convention
  /// `app[-LAUNCHER]-ID[@RANDOM].service` or `app[-LAUNCHER]-ID-RANDOM.scope`.
  package var unitAppID: String? {
    guard let unit = unifiedPath?.parts("/").last(where: { $0.hasPrefix("app-") }) else {
      return nil
    }
    let fields: [String]
    if let name = unit.before(suffix: ".scope") {
      fields = name.parts("-").dropLast()
    } else if let name = unit.before(suffix: ".service") {
      fields = (name.cut(at: "@")?.before ?? name).parts("-")
    } else {
      return nil
    }
    // A hyphen of the id's own is written \x2d.
    let pieces = fields.dropFirst().last?.parts("\\", keepingEmpty: true)
    return pieces?.map { piece in piece.after(prefix: "x2d").map { "-" + $0 } ?? piece }.joined()
  }

  /// The `NAME_APP` by which snapd names the desktop entry of this process's command.
  package var snapEntryID: String? {
    let unit = unifiedPath?.parts("/").first { $0.hasPrefix("snap.") }?.parts(".") ?? []
    guard unit.count > 3 else { return nil }
    // A scope's name ends in a UUID, which newer snapd joins on with a hyphen.
    let uuidLength = 37
    let hasUUID = unit.count == 4 && unit[3] == "scope" && unit[2].utf8.count > uuidLength
    return "\(unit[1])_\(String(bytes: unit[2].utf8.dropLast(hasUUID ? uuidLength : 0)))"
  }

  /// snapd names a snap's cgroup `snap.NAME.APP...`.
  package var snapName: String? {
    let names = ["freezer", "name=systemd", ""].flatMap { paths[$0]?.parts("/") ?? [] }
    return names.compactMap { $0.after(prefix: "snap.") }.first.map { $0.parts(".").first ?? "" }
  }
}
