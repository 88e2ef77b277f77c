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

/// A setting that the desktop copies into one of GNOME's keys, while it runs.
struct CopiedName: StoredName {
  let original: any StoredName
  let copy: GSettingsKey
  let copier: BusName
  /// Then a write to the copy would return as a change of the original, whenever the copier gets to it.
  let copiesBack: Bool

  func read(in session: DesktopSession) throws -> RoleValue? {
    var value = try original.read(in: session)
    // Empty if it is not set. Missing would stand for a copy that was not saved.
    value?.copies[copy.path] = session.gsettings.usersValue(of: copy) ?? ""
    return value
  }

  func set(_ name: String, in session: DesktopSession) throws {
    try write(name, savedCopy: name, in: session) { try original.set(name, in: session) }
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try write(value.name, savedCopy: value.copies[copy.path], in: session) {
      try original.restore(value, in: session)
    }
  }

  private func write(
    _ name: String, savedCopy: String?, in session: DesktopSession, toOriginal: () throws -> Void
  ) throws {
    let present = try read(in: session)
    let isCopierRunning = session.isRunning(copier)
    // A copy that differs is someone else's.
    guard let savedCopy, present?.copies[copy.path] == present?.name,
      !(isCopierRunning && copiesBack)
    else { return try toOriginal() }
    if isCopierRunning {
      try toOriginal()
      // Or the next reading would save the copy that it is about to replace.
      session.wait { session.gsettings.usersValue(of: copy) == name }
    }
    // One that copies back has them alike at all times, whatever was saved in between.
    let wanted = copiesBack && !savedCopy.isEmpty ? name : savedCopy
    try session.gsettings.set(copy, to: wanted.isEmpty ? nil : wanted)
    try toOriginal()
  }
}
