import CDBus
import Glibc

/// Appends values to a message, refusing those on which libdbus would abort or lose data.
enum Encoder {
  private static let longestSignature = 255

  static func append(_ values: [Value], to message: OpaquePointer) throws(BusError) {
    guard !values.isEmpty else { return }
    if values.count > longestSignature || values.contains(where: \.hasCompoundSignature) {
      let signature = values.map(\.signature).joined()
      try require(dbus_signature_validate(signature, nil) != 0, "signature")
    }
    var iterator = DBusMessageIter()
    dbus_message_iter_init_append(message, &iterator)
    for value in values { try append(value, to: &iterator) }
  }

  private static func append(_ value: Value, to iterator: inout DBusMessageIter) throws(BusError) {
    switch value {
    case .byte(let number): try basic("y", .init(byt: number), &iterator)
    case .bool(let truth): try basic("b", .init(bool_val: truth ? 1 : 0), &iterator)
    case .int16(let number): try basic("n", .init(i16: number), &iterator)
    case .uint16(let number): try basic("q", .init(u16: number), &iterator)
    case .int32(let number): try basic("i", .init(i32: number), &iterator)
    case .uint32(let number): try basic("u", .init(u32: number), &iterator)
    case .int64(let number): try basic("x", .init(i64: dbus_int64_t(number)), &iterator)
    case .uint64(let number): try basic("t", .init(u64: dbus_uint64_t(number)), &iterator)
    case .double(let number): try basic("d", .init(dbl: number), &iterator)
    case .descriptor(let file): try basic("h", .init(fd: file.number), &iterator)
    case .string(let string): try text("s", string, &iterator)
    case .objectPath(let path): try text("o", path.description, &iterator)
    case .signature(let signature):
      try require(dbus_signature_validate(signature, nil) != 0, "signature")
      try text("g", signature, &iterator)
    case .array(let element, let items):
      try require(
        element == "{sv}" || dbus_signature_validate_single("a" + element, nil) != 0, "array type")
      try require(items.allSatisfy { $0.signature == element }, "array element")
      try container("a", element, items, &iterator)
    case .structure(let fields): try container("r", nil, fields, &iterator)
    case .entry(let key, let value): try container("e", nil, [key, value], &iterator)
    case .variant(let inner):
      let signature = inner.signature
      try require(
        !inner.hasCompoundSignature || dbus_signature_validate_single(signature, nil) != 0,
        "variant")
      try container("v", signature, CollectionOfOne(inner), &iterator)
    }
  }

  private static func basic(
    _ type: Unicode.Scalar, _ value: DBusBasicValue, _ iterator: inout DBusMessageIter
  ) throws(BusError) {
    var value = value
    if dbus_message_iter_append_basic(&iterator, Int32(type.value), &value) == 0 {
      throw .outOfMemory
    }
  }

  private static func text(
    _ type: Unicode.Scalar, _ text: String, _ iterator: inout DBusMessageIter
  )
    throws(BusError)
  {
    try require(text.withCString(strlen) == text.utf8.count, "string with a NUL")
    let isAppended = text.withCString { pointer in
      withUnsafePointer(to: pointer) {
        dbus_message_iter_append_basic(&iterator, Int32(type.value), $0)
      }
    }
    if isAppended == 0 { throw .outOfMemory }
  }

  private static func container(
    _ type: Unicode.Scalar, _ signature: String?, _ items: some Sequence<Value>,
    _ iterator: inout DBusMessageIter
  ) throws(BusError) {
    var inner = DBusMessageIter()
    guard dbus_message_iter_open_container(&iterator, Int32(type.value), signature, &inner) != 0
    else {
      throw .outOfMemory
    }
    do {
      for item in items { try append(item, to: &inner) }
    } catch {
      dbus_message_iter_abandon_container(&iterator, &inner)
      throw error
    }
    if dbus_message_iter_close_container(&iterator, &inner) == 0 { throw .outOfMemory }
  }

  private static func require(_ isValid: Bool, _ what: StaticString) throws(BusError) {
    if !isValid { throw BusError(.invalidArguments, "D-Bus cannot carry this \(what)") }
  }
}

extension Value {
  /// Any other is one letter, and so valid. Asking libdbus costs a tenth of a whole call.
  fileprivate var hasCompoundSignature: Bool {
    switch self {
    case .array, .structure, .entry: true
    default: false
    }
  }
}
