import CDBus
import Glibc
import Linux

/// Turns a message's body into values, within a budget, since a peer may send 128 MiB.
struct Decoder {
  private static let depthLimit = 32
  private var budget: Int

  /// Each value costs its size in memory.
  init(budget: Int) { self.budget = budget }

  mutating func values(_ iterator: inout DBusMessageIter, depth: Int = 0) throws(BusError)
    -> [Value]
  {
    guard depth <= Self.depthLimit else {
      throw BusError(.invalidArguments, "The arguments nest more than \(Self.depthLimit) deep")
    }
    var values: [Value] = []
    while case let type = dbus_message_iter_get_arg_type(&iterator), type != 0 {
      try spend(MemoryLayout<Value>.stride)
      values.append(try value(type, &iterator, depth: depth))
      dbus_message_iter_next(&iterator)
    }
    return values
  }

  private mutating func value(_ type: Int32, _ iterator: inout DBusMessageIter, depth: Int)
    throws(BusError) -> Value
  {
    var basic = DBusBasicValue()
    var children: [Value] = []
    var inner = DBusMessageIter()
    if dbus_type_is_container(type) != 0 {
      dbus_message_iter_recurse(&iterator, &inner)
      children = try values(&inner, depth: depth + 1)
    } else {
      dbus_message_iter_get_basic(&iterator, &basic)
    }
    switch Unicode.Scalar(UInt8(type)) {
    case "y": return .byte(basic.byt)
    case "b": return .bool(basic.bool_val != 0)
    case "n": return .int16(basic.i16)
    case "q": return .uint16(basic.u16)
    case "i": return .int32(basic.i32)
    case "u": return .uint32(basic.u32)
    case "x": return .int64(Int64(basic.i64))
    case "t": return .uint64(UInt64(basic.u64))
    case "d": return .double(basic.dbl)
    case "s": return .string(try text(basic.str))
    case "o": return .objectPath(ObjectPath(stringLiteral: try text(basic.str)))
    case "g": return .signature(try text(basic.str))
    case "h":
      // Reading made a duplicate, which is ours to close.
      guard basic.fd >= 0 else { throw BusError(.invalidArguments, "A descriptor is missing") }
      return .descriptor(Descriptor(owning: basic.fd))
    case "a":
      guard let signature = dbus_message_iter_get_signature(&iterator) else { throw .outOfMemory }
      defer { dbus_free(signature) }
      return .array(of: String(cString: signature + 1), children)
    case "r": return .structure(children)
    // libdbus has checked that these hold exactly two values, and one.
    case "e": return .entry(children[0], children[1])
    case "v": return .variant(children[0])
    default: throw BusError(.invalidArguments, "An argument is of an unknown type")
    }
  }

  private mutating func text(_ pointer: UnsafePointer<CChar>) throws(BusError) -> String {
    try spend(strnlen(pointer, budget + 1))
    return String(cString: pointer)
  }

  private mutating func spend(_ bytes: Int) throws(BusError) {
    budget -= bytes
    if budget < 0 {
      throw BusError(.invalidArguments, "The arguments are far larger than any valid ones")
    }
  }
}

extension BusError {
  static let outOfMemory = BusError(.failed, "Out of memory")
}
