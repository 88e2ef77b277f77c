import DBus
import DuskBus
import DuskCore
import Linux

/// JSON output. Foundation's encoder would double the binary.
enum JSON {
  static func string(_ text: String) -> String {
    let escaped = text.unicodeScalars.map { scalar in
      if scalar == "\"" || scalar == "\\" { return "\\\(scalar)" }
      if scalar.strayByte != nil { return "\u{fffd}" }
      return scalar.value < 0x20 ? "\\u00" + UInt8(scalar.value).hex : String(scalar)
    }
    return "\"\(escaped.joined())\""
  }

  /// The values are JSON already.
  static func object(_ members: [(String, String)]) -> String {
    "{" + members.map { "\(string($0)):\($1)" }.joined(separator: ",") + "}"
  }

  static func array(_ items: [String]) -> String { "[" + items.joined(separator: ",") + "]" }

  static func state(_ state: State) -> String {
    object(
      state.pairs.map { key, value in
        (key, value.string.map(string) ?? String(value.uint64 ?? UInt64(value.uint32 ?? 0)))
      })
  }
}
