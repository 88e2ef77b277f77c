/// A value that can go to another process of the same release, as lines of text.
package protocol Transferable: Sendable {
  init()
  /// Hands each of its parts to the wire, which reads or writes them.
  mutating func transfer(_ wire: inout Wire)
}

package struct Wire {
  private var lines: ArraySlice<String>
  private let isReading: Bool

  package static func bytes(of value: some Transferable) -> [UInt8] {
    var (wire, value) = (Wire(lines: [], isReading: false), value)
    value.transfer(&wire)
    return wire.lines.map { KeyFile.escape($0) + "\n" }.joined().rawBytes
  }

  /// What the bytes lack stays as `init()` has it.
  package static func value<Value: Transferable>(in bytes: [UInt8]) -> Value {
    let lines = bytes.rawLines.dropLast().map { KeyFile.unescape(String(bytes: $0)) }
    var (wire, value) = (Wire(lines: lines[...], isReading: true), Value())
    value.transfer(&wire)
    return value
  }

  package mutating func pass<Value>(
    _ value: inout Value, asText: (Value) -> String, fromText: (String) -> Value?
  ) {
    guard isReading else { return lines.append(asText(value)) }
    value = lines.popFirst().flatMap(fromText) ?? value
  }

  fileprivate mutating func pass<Item: Transferable>(_ items: inout [Item]) {
    var count = items.count
    pass(&count, asText: String.init) { Int($0) }
    if isReading { items = Array(repeating: Item(), count: max(0, min(count, lines.count))) }
    for index in items.indices { items[index].transfer(&self) }
  }
}

extension Transferable where Self: LosslessStringConvertible {
  package mutating func transfer(_ wire: inout Wire) {
    wire.pass(&self, asText: \.description, fromText: Self.init)
  }
}

extension Transferable where Self: CaseIterable & RawRepresentable<String> {
  package init() { self = Array(Self.allCases)[0] }

  package mutating func transfer(_ wire: inout Wire) {
    wire.pass(&self, asText: \.rawValue, fromText: Self.init)
  }
}

extension String: Transferable {}
extension Bool: Transferable {}
extension Int: Transferable {}
extension Int32: Transferable {}
extension Double: Transferable {}

extension Array: Transferable where Element: Transferable {
  package mutating func transfer(_ wire: inout Wire) { wire.pass(&self) }
}

extension Optional: Transferable where Wrapped: Transferable {
  package init() { self = nil }

  package mutating func transfer(_ wire: inout Wire) {
    var items = map { [$0] } ?? []
    wire.pass(&items)
    self = items.first
  }
}

extension Dictionary: Transferable where Key: Transferable, Value: Transferable {
  package mutating func transfer(_ wire: inout Wire) {
    var (keys, values) = (Array(keys), Array(values))
    wire.pass(&keys)
    wire.pass(&values)
    self = Dictionary(zip(keys, values)) { $1 }
  }
}
