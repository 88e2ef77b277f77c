import DBus
import DuskCore
import Linux

/// A setting that plays one role by itself.
protocol StoredName: Sendable {
  /// Nil if there is no such setting here.
  func read(in session: DesktopSession) throws -> RoleValue?
  func set(_ name: String, in session: DesktopSession) throws
  /// Puts back exactly what `read` gave.
  func restore(_ value: RoleValue, in session: DesktopSession) throws
}

extension GSettingsKey: StoredName {
  func read(in session: DesktopSession) -> RoleValue? { session.gsettings.value(of: self) }

  func set(_ name: String, in session: DesktopSession) throws {
    try session.gsettings.set(self, to: name)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try session.gsettings.set(self, to: value.keys[path])
  }
}

/// A path that is stored as a URI.
struct StoredURI: StoredName {
  let key: GSettingsKey

  func read(in session: DesktopSession) throws -> RoleValue? {
    key.read(in: session).map { RoleValue(name: $0.name.pathOfFileURI ?? "", keys: $0.keys) }
  }

  func set(_ path: String, in session: DesktopSession) throws {
    try key.set(path.asFileURI, in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try key.restore(value, in: session)
  }
}

/// A setting that the desktop copies into one of GNOME's keys, while it runs.
struct CopiedName: StoredName {
  private let original: any StoredName
  private let copy: GSettingsKey
  private let copier: BusName

  init(_ original: any StoredName, to copy: GSettingsKey, by copier: BusName) {
    (self.original, self.copy, self.copier) = (original, copy, copier)
  }

  func read(in session: DesktopSession) throws -> RoleValue? {
    var value = try original.read(in: session)
    // Empty if it is not set. Missing would stand for a copy that was not saved.
    value?.copies[copy.path] = session.gsettings.usersValue(of: copy) ?? ""
    return value
  }

  func set(_ name: String, in session: DesktopSession) throws {
    try original.set(name, in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    let present = try read(in: session)
    guard let saved = value.copies[copy.path], present?.copies[copy.path] == present?.name else {
      return try original.restore(value, in: session)
    }
    if session.isRunning(copier) {
      try original.restore(value, in: session)
      guard saved != value.name else { return }
      session.wait { session.gsettings.usersValue(of: copy) == value.name }
    }
    try session.gsettings.set(copy, to: saved.isEmpty ? nil : saved)
    try original.restore(value, in: session)
  }
}
