import Linux

/// A connection's exported objects, and the routing of calls to them.
final class ObjectTree {
  /// No valid call to one of our methods comes near this size.
  private static let argumentBudget = 256 << 10

  private var objects: [ObjectPath: [Interface]] = [:]

  func add(_ interface: Interface, at path: ObjectPath) {
    if objects[path] == nil {
      let own = { [unowned self] in objects[path] ?? [] }
      objects[path] = [
        .peer, .properties(of: own),
        .introspectable(own) { [unowned self] in children(of: path) },
      ]
      // Every ancestor is an object too, so that a tool can walk down from the root.
      if let parent = ObjectPath(validating: path.description.parentPath), objects[parent] == nil {
        add(.peer, at: parent)
      }
    }
    objects[path]?.removeAll { $0.name == interface.name }
    objects[path]?.append(interface)
  }

  func dispatch(_ message: Message, _ call: Invocation) {
    do {
      let method = try method(for: message)
      guard message.signature == method.signature else {
        throw BusError(
          .invalidArguments,
          "\(method.name) takes the signature '\(method.signature)', "
            + "not '\(excerpt(message.signature))'")
      }
      try method.handler(call, try message.arguments(budget: Self.argumentBudget))
    } catch {
      call.fail(error as? BusError ?? BusError(.invalidArguments, "\(error)"))
    }
  }

  private func method(for message: Message) throws(BusError) -> Interface.Method {
    let (path, name, member) = (message.path, message.interface, message.member)
    // Peer concerns the connection, so it answers at any path.
    let found = path.flatMap { objects[$0] } ?? (name == Interface.peerName ? [.peer] : nil)
    guard let interfaces = found else {
      let known = objects.keys.filter { children(of: $0).isEmpty }.map(\.description).sorted()
      throw .unknown(.unknownObject, "object", path?.description, known)
    }
    for interface in interfaces where name == nil || interface.name == name {
      if let method = interface.methods.first(where: { $0.name == member }) { return method }
    }
    let candidates = try interfaces.named(name?.description ?? "")
    throw .unknown(
      .unknownMethod, "method", member?.description,
      candidates.flatMap(\.methods).map(\.name.description))
  }

  private func children(of path: ObjectPath) -> [String] {
    objects.keys.filter { $0 != path && $0.description.parentPath == path.description }
      .map(\.description.baseName).sorted()
  }
}

extension Interface {
  /// The empty name stands for any interface.
  func isNamed(_ text: String) -> Bool { text.isEmpty || name.description == text }
}

extension [Interface] {
  func named(_ name: String) throws(BusError) -> [Interface] {
    let matches = filter { $0.isNamed(name) }
    if matches.isEmpty {
      throw .unknown(.unknownInterface, "interface", name, map(\.name.description))
    }
    return matches
  }
}

extension BusError {
  static func unknown(_ name: ErrorName, _ noun: String, _ given: String?, _ valid: [String])
    -> BusError
  {
    let choices = valid.isEmpty ? "there are none" : "valid: " + valid.joined(separator: ", ")
    return BusError(name, "No \(noun) '\(excerpt(given ?? ""))' here; \(choices)")
  }
}

func excerpt(_ text: String) -> String {
  let start = String(text.unicodeScalars.prefix(64))
  return start.utf8.count < text.utf8.count ? start + "..." : start
}
