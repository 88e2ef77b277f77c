import DBus
import DuskBus
import DuskCore
import Glibc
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
    if let found, session.savedXfconfValues(in: channel)[name] == found {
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
    let place: [Value] = [.string(channel), .string(name)]
    if let value {
      try session.askXfconf("SetProperty", place + [.variant(.string(value))])
    } else {
      try session.askXfconf("ResetProperty", place + [.bool(false)])
    }
  }
}

extension DesktopSession {
  /// By their names.
  func xfconfStrings(in channel: String) throws -> [String: String] {
    let pairs = try askXfconf("GetAllProperties", [.string(channel), .string("/")]).first?.pairs
    return Dictionary((pairs ?? []).map { ($0, $1.unwrapped.string) }) { $1 }.compactMapValues {
      $0
    }
  }

  /// What the service has saved of the user's own values. That can be read on any desktop.
  func savedXfconfValues(in channel: String) -> [String: String] {
    let path = "\(folders.config)/xfce4/xfconf/xfce-perchannel-xml/\(channel).xml"
    var (values, names) = ([String: String](), [String]())
    for element in (try? Files.read(path)).map(Markup.init)?.elements ?? []
    where element.path.count > 1 {
      names = names.prefix(element.path.count - 2) + [element.attributes["name"] ?? ""]
      values["/" + names.joined(separator: "/")] = element.attributes["value"]
    }
    return values
  }

  /// The service saves seconds after a change, or as it ends. So one that we have started ends now.
  func endXfconf() {
    guard let pid = bus?.processID(of: Endpoint.xfconf.name),
      let handle = try? Process.handle(for: pid), kill(pid, SIGTERM) == 0
    else { return }
    wait { Process.hasEnded(handle) }
  }

  /// A channel or a property that is not there gives nothing.
  @discardableResult
  fileprivate func askXfconf(_ member: MemberName, _ arguments: [Value]) throws -> [Value] {
    guard let bus else { throw InputError("Xfce's settings need a session bus") }
    do {
      return try bus.wait(.xfconf, member, arguments, timeout: .seconds(10))
    } catch {
      // Any other error read as no value would pass for a change of the user's.
      let absences = ["Channel", "Property"].map { "org.xfce.Xfconf.Error.\($0)NotFound" }
      guard absences.contains(error.name.description) else { throw error }
      return []
    }
  }
}
