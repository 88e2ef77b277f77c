import DBus
import DuskCore
import Linux

/// A string in Xfce's settings.
struct XfconfProperty: StoredName {
  /// The service does not say whether a value is the user's or a default. Its file does.
  private static let isUsers = "is-users"

  let channel: String
  let name: String

  func read(in session: DesktopSession) throws -> RoleValue? {
    let found = try session.xfconfStrings(in: channel)[name]
    var value = RoleValue(name: found ?? "", keys: found.map { [channel + name: $0] } ?? [:])
    let entry = "name=\"\(name.baseName)\" type=\"string\" value=\"\(value.name)\""
    if session.xfconfFile(of: channel)?.contains(text: entry) == true {
      value.copies[Self.isUsers] = "yes"
    }
    return value
  }

  func set(_ value: String, in session: DesktopSession) throws { try write(value, in: session) }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    guard try read(in: session)?.keys != value.keys else { return }
    // The file is written seconds after a change, so the value may not be a default after all.
    if value.copies[Self.isUsers] == nil, !value.copies.isEmpty || value.keys.isEmpty {
      try write(nil, in: session)
    }
    if try read(in: session)?.keys != value.keys { try write(value.name, in: session) }
  }

  /// Nil unsets it.
  func write(_ value: String?, in session: DesktopSession) throws {
    let change = value.map { ["--create", "--type=string", "--set=" + $0] } ?? ["--reset"]
    let before = try session.xfconfStrings(in: channel)[name]
    try session.runOnBus(["xfconf-query", "--channel=" + channel, "--property=" + name] + change)
    // On a bus of its own, the service saves the change as it ends.
    guard session.bus == nil, before != value else { return }
    try session.wait { try session.xfconfStrings(in: channel)[name] != before }
  }
}

extension Endpoint {
  fileprivate static let xfconf = Endpoint(
    name: "org.xfce.Xfconf", path: "/org/xfce/Xfconf", interface: "org.xfce.Xfconf")
}

extension ChangeNotice {
  static func xfconf(channel: String) -> ChangeNotice {
    .signal(.xfconf, ["PropertyChanged", "PropertyRemoved"], filter: ("arg0", channel))
  }
}

extension DesktopSession {
  /// What the service has saved of the user's own values.
  func xfconfFile(of channel: String) -> String? {
    Files.text("\(folders.config)/xfce4/xfconf/xfce-perchannel-xml/\(channel).xml")
  }

  /// By their names. The tool would take a hundred times as long as the bus.
  func xfconfStrings(in channel: String) throws -> [String: String] {
    guard let bus else {
      let lines = try runOnBus(["xfconf-query", "--channel=" + channel, "--list", "--verbose"])
      let pairs = lines.parts("\n").filter { $0.hasPrefix("/") }.compactMap { $0.cut(at: " ") }
      return Dictionary(pairs.map { ($0, $1.trimmed) }) { $1 }
    }
    do {
      let reply = try bus.wait(
        .xfconf, "GetAllProperties", [.string(channel), .string("/")], timeout: .seconds(10))
      let pairs = reply.first?.pairs ?? []
      return Dictionary(pairs.map { ($0, $1.unwrapped.string) }) { $1 }.compactMapValues { $0 }
    } catch {
      guard "\(error.name)".hasSuffix(".ChannelNotFound") else { throw error }
      return [:]
    }
  }
}
