import CDBus
import Linux

/// A connection to a message bus. Only opening it and `wait` can block.
package final class Connection {
  package static let defaultTimeout = Duration.seconds(25)

  private struct PendingCall {
    let destination: BusName
    let timer: EventLoop.Timer?
    let completion: (Reply) -> Void
  }

  private struct Listener {
    let source: Endpoint
    let member: MemberName
    let handler: (_ sender: BusName, [Value]) -> Void
  }

  package let loop: EventLoop
  package private(set) var uniqueName: BusName?
  package var onClose: () -> Void = {}

  let objects = ObjectTree()
  private let transport: Transport
  private var pendingCalls: [UInt32: PendingCall] = [:]
  /// By a number that grows, so that listeners hear in the order in which they came.
  private var listeners: [Int: Listener] = [:]
  private var lastListenerID = 0

  /// Calls may follow at once: they are sent behind the greeting, with no round trip between.
  package init(address: String, loop: EventLoop) throws(BusError) {
    self.loop = loop
    transport = try Transport(address: address, loop: loop)
    transport.onMessage = { [weak self] in self?.receive($0) }
    transport.onClose = { [weak self] in self?.closed() }
    call(.bus, "Hello", timeout: nil) { [weak self] reply in
      self?.uniqueName = (try? reply.get())?.first?.busName
    }
  }

  package var hasUnsentMessages: Bool { transport.hasUnsentMessages }

  /// Pending calls then fail, and `onClose` runs, on the loop's next turn.
  package func close() { transport.close() }

  /// `completion` runs exactly once, and never before this returns. A call to a unique name takes
  /// a reply from that peer or the bus only.
  package func call(
    _ target: Endpoint, _ member: MemberName, _ arguments: [Value] = [],
    timeout: Duration? = defaultTimeout, autoStart: Bool = true,
    completion: @escaping (Reply) -> Void
  ) {
    do {
      let message = try Message.call(target, member, arguments)
      dbus_message_set_auto_start(message.pointer, autoStart ? 1 : 0)
      let serial = try transport.send(message)
      let timer = timeout.map {
        loop.after($0) { [weak self] in
          self?.complete(
            serial, .failure(BusError(.noReply, "\(target.name) did not answer \(member) in time")))
        }
      }
      pendingCalls[serial] = PendingCall(
        destination: target.name, timer: timer, completion: completion)
    } catch {
      loop.later { completion(.failure(error)) }
    }
  }

  /// Runs the loop until the reply comes. For commands and tests, never from a handler.
  @discardableResult
  package func wait(
    _ target: Endpoint, _ member: MemberName, _ arguments: [Value] = [],
    timeout: Duration = defaultTimeout, autoStart: Bool = true
  ) throws(BusError) -> [Value] {
    var reply: Reply?
    call(target, member, arguments, timeout: timeout, autoStart: autoStart) { reply = $0 }
    while true {
      if let reply { return try reply.get() }
      loop.runOnce()
    }
  }

  package func emit(
    _ source: Endpoint, _ member: MemberName, _ arguments: [Value] = [], to peer: BusName? = nil
  ) {
    do {
      try send(.signal(source, member, arguments, to: peer))
    } catch {
      Log.debug("cannot emit \(member): \(error)")
    }
  }

  package func send(_ message: Message) throws(BusError) { _ = try transport.send(message) }

  /// Asks the bus for a signal, until the result is released. `filter` is one more match rule key,
  /// such as `arg0`, with a value free of apostrophes. `fromAnyone` is for a sender that has no
  /// well-known name. Any peer can address a signal to us whatever the rules say, so the handler
  /// must check the sender and arguments itself.
  package func subscribe(
    _ source: Endpoint, _ member: MemberName, filter: (key: String, value: String)? = nil,
    fromAnyone: Bool = false, handler: @escaping (_ sender: BusName, [Value]) -> Void
  ) -> Subscription {
    lastListenerID += 1
    listeners[lastListenerID] = Listener(source: source, member: member, handler: handler)
    let rule =
      "type='signal',path='\(source.path)',interface='\(source.interface)',member='\(member)'"
      + (fromAnyone ? "" : ",sender='\(source.name)'")
      + (filter.map { ",\($0.key)='\($0.value)'" } ?? "")
    call(.bus, "AddMatch", [.string(rule)], timeout: nil) { reply in
      if case .failure(let error) = reply, error.name != .disconnected {
        Log.warning("cannot subscribe to \(member): \(error)")
      }
    }
    return Subscription { [weak self, id = lastListenerID] in
      guard let self, listeners.removeValue(forKey: id) != nil else { return }
      call(.bus, "RemoveMatch", [.string(rule)], timeout: nil) { _ in }
    }
  }

  /// Asks for `name` without queueing. The result is false if another connection has it.
  package func own(_ name: BusName, completion: @escaping (Result<Bool, BusError>) -> Void) {
    let flags = UInt32(DBUS_NAME_FLAG_DO_NOT_QUEUE)
    call(.bus, "RequestName", [.string(name.description), .uint32(flags)]) { reply in
      completion(reply.map { $0.first?.uint32 == UInt32(DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER) })
    }
  }

  /// Takes a name that the next to ask may take in turn, and returns whether another had it.
  /// It waits, so it is for commands only.
  package func takeOver(_ name: BusName) -> Bool {
    func isGranted(with more: Int32) -> Bool {
      let flags = UInt32(DBUS_NAME_FLAG_DO_NOT_QUEUE | DBUS_NAME_FLAG_ALLOW_REPLACEMENT | more)
      let reply = try? wait(.bus, "RequestName", [.string(name.description), .uint32(flags)])
      return reply?.first?.uint32 == UInt32(DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER)
    }
    return !isGranted(with: 0) && isGranted(with: DBUS_NAME_FLAG_REPLACE_EXISTING)
  }

  /// The connection keeps it, with all that its handlers hold.
  package func export(_ interface: Interface, at path: ObjectPath) {
    objects.add(interface, at: path)
  }

  private func receive(_ message: Message) {
    // Only libdbus's own notice of a disconnection has no sender.
    guard let sender = message.sender else { return }
    switch message.kind {
    case .call:
      objects.dispatch(message, Invocation(of: message, from: sender, on: self))
    case .reply, .error:
      // dbus-daemon lets any peer answer any call.
      guard let destination = pendingCalls[message.replySerial]?.destination else { return }
      let isKnownPeer = destination.isUnique || destination == Endpoint.bus.name
      if !isKnownPeer || sender == destination || sender == Endpoint.bus.name {
        complete(message.replySerial, message.result)
      }
    case .signal:
      let (member, interface, path) = (message.member, message.interface, message.path)
      let interested = listeners.filter { _, listener in
        listener.member == member && listener.source.interface == interface
          && listener.source.path == path
      }
      guard !interested.isEmpty, let arguments = try? message.arguments() else { return }
      // One handler may end another's subscription.
      for id in interested.keys.sorted() {
        if let listener = listeners[id] { listener.handler(sender, arguments) }
      }
    case nil:
      break
    }
  }

  private func complete(_ serial: UInt32, _ reply: Reply) {
    guard let call = pendingCalls.removeValue(forKey: serial) else { return }
    call.completion(reply)
  }

  private func closed() {
    let onClose = onClose
    self.onClose = {}
    // Released handlers may release subscriptions, which look at the table.
    for id in Array(listeners.keys) { _ = listeners.removeValue(forKey: id) }
    onClose()
    for serial in pendingCalls.keys.sorted() { complete(serial, .failure(.closed)) }
  }
}
