import DBus
import DuskCore
import Posix

/// Follows `color-scheme` at one name: the portal, or a backend of it.
package final class SettingsSource {
  private static let patience = Duration.milliseconds(250)

  /// The only peer that is believed.
  package private(set) var owner: BusName?
  package var onOwnerChange: () -> Void = {}
  /// Every `SettingChanged` of the owner, for any key.
  package var onSignal: (Setting, Value) -> Void = { _, _ in }

  private let endpoint: Endpoint
  private let connection: Connection
  private let onValue: (SystemScheme?) -> Void
  private var queue = ReadQueue()
  private var patienceTimer: EventLoop.Timer?
  private var method: MemberName = "Read"

  /// `onValue` gets nil when the source is absent or has no value.
  package init(
    _ endpoint: Endpoint, on connection: Connection, starting: Bool,
    onValue: @escaping (SystemScheme?) -> Void
  ) {
    self.endpoint = endpoint
    self.connection = connection
    self.onValue = onValue
    let isPortal = endpoint.name == Endpoint.portal.name
    // Subscribe, then read, so that no change falls between the two.
    connection.subscribe(
      endpoint, "SettingChanged", filter: isPortal ? ("arg0", Setting.colorScheme.namespace) : nil
    ) { [self] sender, arguments in
      guard sender == owner, arguments.count == 3, let setting = Setting(arguments: arguments),
        case .variant(let value) = arguments[2]
      else { return }
      if setting == .colorScheme, let scheme = scheme(from: value) {
        perform(queue.cue(signalled: scheme))
      }
      onSignal(setting, value)
    }
    NameOwner(of: endpoint.name, on: connection, starting: starting) { [self] newOwner in
      owner = newOwner
      method = isPortal ? "ReadOne" : "Read"
      queue = ReadQueue()
      onOwnerChange()
      perform(newOwner == nil ? [.giveUp] : queue.cue())
    }
  }

  package func readAgain() {
    if owner != nil { perform(queue.cue()) }
  }

  private func perform(_ actions: [ReadQueue.Action]) {
    for action in actions {
      switch action {
      case .read: read()
      case .believe(let scheme): onValue(scheme)
      case .giveUp: onValue(nil)
      }
    }
    if !queue.hasUnconfirmedSignal {
      patienceTimer?.cancel()
      patienceTimer = nil
    } else if patienceTimer == nil {
      patienceTimer = connection.loop.after(Self.patience) { [self] in
        perform(queue.patienceEnded())
      }
    }
  }

  private func read() {
    guard let asked = owner else { return }
    // At login the portal can hang for several of the usual timeouts, and its answer still counts.
    connection.call(
      endpoint.at(asked), method, Setting.colorScheme.arguments, timeout: .seconds(120)
    ) { [self] reply in
      guard asked == owner else { return }
      switch reply {
      case .success(let values):
        perform(queue.readFinished(values.first.flatMap(scheme(from:))))
      case .failure(let error) where method == "ReadOne" && error.name == .unknownMethod:
        // ReadOne came with xdg-desktop-portal 1.17.1.
        method = "Read"
        read()
      case .failure(let error):
        Log.debug("cannot read color-scheme from \(endpoint.name): \(error)")
        perform(queue.readFinished(nil))
      }
    }
  }

  private func scheme(from value: Value) -> SystemScheme? {
    if let number = value.unwrapped.uint32 { return SystemScheme(portalValue: number) }
    Log.warning(
      "ignoring a color-scheme of type \(value.unwrapped.signature.quoted) from \(endpoint.name); "
        + "it should be 'u'")
    return nil
  }
}
