import DBus

/// Why an ``Appearance`` could not be made, or a mode not stored.
public struct AppearanceError: Error, Equatable, CustomStringConvertible {
  /// Later releases may add reasons.
  public struct Reason: Hashable, Sendable {
    private let name: String

    /// The app id is not 1 to 255 of `A-Za-z0-9._-`, or starts with `.` or `-`.
    public static let invalidAppID = Reason(name: "invalidAppID")
    /// There is no session bus, or duskd is not running.
    public static let daemonUnavailable = Reason(name: "daemonUnavailable")
    /// Anything else, such as a full disk or a sandbox's limits.
    public static let failed = Reason(name: "failed")
  }

  public let reason: Reason
  /// The cause and the remedy, in English.
  public let description: String

  init(_ reason: Reason, _ description: String) {
    self.reason = reason
    self.description = description
  }

  init(_ error: BusError) {
    let isAbsent = [.serviceUnknown, .noServer, .disconnected].contains(error.name)
    self.init(isAbsent ? .daemonUnavailable : .failed, error.description)
  }
}
