import Linux

/// Anything that a message can carry. Its signature follows from it.
package enum Value: Equatable, Sendable {
  case byte(UInt8)
  case bool(Bool)
  case int16(Int16)
  case uint16(UInt16)
  case int32(Int32)
  case uint32(UInt32)
  case int64(Int64)
  case uint64(UInt64)
  case double(Double)
  case string(String)
  case objectPath(ObjectPath)
  case signature(String)
  case descriptor(Descriptor)
  case array(of: String, [Value])
  case structure([Value])
  indirect case entry(Value, Value)
  indirect case variant(Value)

  package var signature: String {
    switch self {
    case .byte: "y"
    case .bool: "b"
    case .int16: "n"
    case .uint16: "q"
    case .int32: "i"
    case .uint32: "u"
    case .int64: "x"
    case .uint64: "t"
    case .double: "d"
    case .string: "s"
    case .objectPath: "o"
    case .signature: "g"
    case .descriptor: "h"
    case .array(let element, _): "a" + element
    case .structure(let fields): "(\(fields.map(\.signature).joined()))"
    case .entry(let key, let value): "{\(key.signature)\(value.signature)}"
    case .variant: "v"
    }
  }

  package static func strings(_ strings: [String]) -> Value {
    .array(of: "s", strings.map(Value.string))
  }

  /// A dictionary with string keys, and values of the signature `type`.
  package static func dictionary(of type: String, _ pairs: [(String, Value)]) -> Value {
    .array(of: "{s\(type)}", pairs.map { .entry(.string($0), $1) })
  }

  /// An `a{sv}`.
  package static func variants(_ pairs: [(String, Value)]) -> Value {
    dictionary(of: "v", pairs.map { ($0, .variant($1)) })
  }

  /// What is inside any number of variants.
  package var unwrapped: Value {
    if case .variant(let inner) = self { inner.unwrapped } else { self }
  }

  package var string: String? { if case .string(let text) = self { text } else { nil } }
  package var bool: Bool? { if case .bool(let truth) = self { truth } else { nil } }
  package var int32: Int32? { if case .int32(let number) = self { number } else { nil } }
  package var uint32: UInt32? { if case .uint32(let number) = self { number } else { nil } }
  package var uint64: UInt64? { if case .uint64(let number) = self { number } else { nil } }
  package var double: Double? { if case .double(let number) = self { number } else { nil } }
  package var busName: BusName? { string.flatMap(BusName.init(validating:)) }
  package var descriptor: Descriptor? { if case .descriptor(let file) = self { file } else { nil } }
  package var objectPath: ObjectPath? { if case .objectPath(let path) = self { path } else { nil } }

  /// The items of an array or the fields of a structure; none for anything else.
  package var elements: [Value] {
    switch self {
    case .array(_, let items), .structure(let items): items
    default: []
    }
  }

  /// The entries of a dictionary with string keys, in order.
  package var pairs: [(key: String, value: Value)] {
    elements.compactMap {
      if case .entry(.string(let key), let value) = $0 { (key, value) } else { nil }
    }
  }

  /// A dictionary's value for `key`, unwrapped.
  package subscript(key: String) -> Value? {
    for case .entry(.string(key), let value) in elements { return value.unwrapped }
    return nil
  }
}

extension Descriptor: Equatable {
  package static func == (left: Descriptor, right: Descriptor) -> Bool { left === right }
}
