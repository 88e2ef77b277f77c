import DBus
import DuskCore
import Linux

/// Follows the portal's `color-scheme`, through its restarts.
///
/// With several backends, the portal passes on signals from those that its `Read` overrules. So a
/// signal is only a reason to read, and its own value counts only if that fails or is slow.
package final class PortalReader {
  private static let patience = Duration.milliseconds(250)

  /// The only peer that is believed.
  package var owner: BusName? { nameOwner?.current }
  package var onOwnerChange: () -> Void = {}
  /// Every `SettingChanged` of the owner, for any key.
  package var onSignal: (Setting, Value) -> Void = { _, _ in }

  /// Whether the owner's `SettingChanged` may be the front's, and so only repeat what duskd said.
  package var isBehindFront: () -> Bool = { false }
  /// Whether the last read found no Settings interface, as on a portal with no backend for it.
  package private(set) var lacksSettings = false

  private let connection: Connection
  private let onValue: (SystemScheme?) -> Void
  private var nameOwner: NameOwner?
  private var subscriptions: [Subscription] = []
  private var reads = OneAtATime()
  private var lastSignalled: SystemScheme?
  private var patienceTimer: EventLoop.Timer?

  /// `onValue` gets nil when there is nothing to be learned for now.
  package init(
    on connection: Connection, environment: Environment,
    onValue: @escaping (SystemScheme?) -> Void
  ) {
    self.connection = connection
    self.onValue = onValue
    // Subscribe, then read, so that no change falls between the two.
    let changes = connection.subscribe(
      .portal, "SettingChanged", filter: ("arg0", Setting.colorScheme.namespace)
    ) { [unowned self] sender, arguments in
      if !isBehindFront() { signalled(arguments, by: sender) }
    }
    subscriptions.append(changes)
    // A portal that starts before the desktop has exported its environment picks the wrong
    // backends for the whole session, so without a desktop it is only read once it runs.
    var mayStart = environment.hasDesktop
    nameOwner = NameOwner(of: Endpoint.portal.name, on: connection) { [unowned self] newOwner in
      (reads, lastSignalled, patienceTimer) = (OneAtATime(), nil, nil)
      onOwnerChange()
      if newOwner != nil { read() } else if mayStart { start() } else { onValue(nil) }
      mayStart = false
    }
    readWhenBackendsChange()
  }

  /// Its backends wait for the end of a login anyway, and its start would slow that.
  private func start() {
    connection.afterLogin { [weak self] in
      self?.connection.start(Endpoint.portal.name) { if self?.owner == nil { self?.onValue(nil) } }
    }
  }

  /// Changes made while a backend is down are never signalled, and a read starts it again.
  private func readWhenBackendsChange() {
    let backends = Endpoint.backendNamespace
    var restarts = RestartLimit()
    let changes = connection.onOwnerChange(filter: ("arg0namespace", backends)) {
      [unowned self] name, backend in
      guard name.hasPrefix(backends + "."), backend != nil || restarts.allowsAnother() else {
        return
      }
      read()
    }
    subscriptions.append(changes)
  }

  /// Takes the arguments of a `SettingChanged`.
  package func signalled(_ arguments: [Value], by sender: BusName) {
    guard sender == owner, arguments.count == 3, let setting = Setting(arguments: arguments),
      case .variant(let value) = arguments[2]
    else { return }
    if setting == .colorScheme, let scheme = scheme(from: value) {
      lastSignalled = scheme
      read()
      patienceTimer =
        patienceTimer
        ?? connection.loop.after(Self.patience) { [unowned self] in
          patienceTimer = nil
          onValue(lastSignalled)
        }
    }
    onSignal(setting, value)
  }

  private func read() { reads.run { [unowned self] done in ask("ReadOne", then: done) } }

  private func ask(_ method: MemberName, then done: @escaping () -> Void) {
    guard let asked = owner else { return done() }
    // At login the portal can hang for several of the usual timeouts, and its answer still counts.
    connection.call(
      Endpoint.portal.at(asked), method, Setting.colorScheme.arguments, timeout: .seconds(120)
    ) { [weak self] reply in
      guard let self, asked == owner else { return }
      lacksSettings = false
      if case .failure(let error) = reply {
        // ReadOne came with xdg-desktop-portal 1.17.1.
        if method == "ReadOne", error.name == .unknownMethod { return ask("Read", then: done) }
        Log.debug("cannot read color-scheme from the portal: \(error)")
        lacksSettings = error.name == .unknownMethod || error.name == .unknownInterface
      }
      done()
      // Otherwise a newer read is on its way, and this answer may be out of date.
      guard reads.isIdle else { return }
      let value = (try? reply.get().first).flatMap(scheme(from:)) ?? lastSignalled
      (lastSignalled, patienceTimer) = (nil, nil)
      onValue(value)
    }
  }

  private func scheme(from value: Value) -> SystemScheme? {
    if let number = value.unwrapped.uint32 { return SystemScheme(portalValue: number) }
    Log.warning(
      "ignoring a color-scheme of type \(value.unwrapped.signature.quoted) from the portal; "
        + "it should be 'u'")
    return nil
  }
}
