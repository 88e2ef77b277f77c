import DuskCore
import Text

/// What the other variant of a theme or colour scheme may be called, the most likely first.
package func partnerNames(of name: String, for scheme: Scheme) -> [String] {
  let spellings: [(Scheme) -> String] = [
    { "-" + $0.rawValue }, { "-" + Mode($0).title }, { Mode($0).title },
  ]
  let bytes = Array(name.utf8)
  for spelling in spellings {
    let word = Array(spelling(scheme.opposite).utf8)
    guard let start = bytes.indices.last(where: { bytes[$0...].starts(with: word) }) else {
      continue
    }
    let (before, after) = (
      String(bytes: bytes[..<start]), String(bytes: bytes[(start + word.count)...])
    )
    return [before + spelling(scheme) + after, before + after]
  }
  return spellings.map { name + $0(scheme) }
}

extension Scheme {
  /// From a colour written as `r,g,b` or `#rrggbb`.
  init?(ofBackground text: String) {
    var channels = text.parts(",").compactMap { UInt8($0.trimmed) }
    if let digits = text.after(prefix: "#"), digits.utf8.count == 6,
      let number = UInt32(digits, radix: 16)
    {
      channels = [16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) }
    }
    guard channels.count >= 3 else { return nil }
    self = channels.prefix(3).map(Int.init).reduce(0, +) < 3 * 128 ? .dark : .light
  }
}
