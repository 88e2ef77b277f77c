import DuskCore
import Linux

/// A ledger as text: one fact a line, in fields that tabs divide. docs/daemon.md describes it.
package enum LedgerFormat {
  package struct NewerFormat: Error {}

  /// Format 2 only adds to format 1.
  private static let headers = ["duskd ledger 2", "duskd ledger 1"]

  package static func encode(_ ledger: Ledger) -> [UInt8] {
    var rows = [[headers[0]]] + (ledger.isInCharge ? [["in-charge"]] : [])
    let looks = [("own", ledger.own), ("shown", ledger.shown)]
    let picks = Scheme.allCases.map { ("picked-" + $0.rawValue, ledger.picks[$0] ?? [:]) }
    for role in Role.allCases {
      func add(_ label: String, _ fields: String...) {
        rows.append([label, role.rawValue] + fields)
      }
      if ledger.lostRoles.contains(role) { add("lost") }
      if let name = ledger.unconfirmed[role] { add("writing", name) }
      for name in (ledger.echoes[role] ?? []).sorted() { add("echo", name) }
      for side in Scheme.allCases {
        if let name = ledger.overruled[side]?[role] { add("overruled", side.rawValue, name) }
      }
      for (label, look) in looks + picks {
        guard let value = look[role] else { continue }
        add(label, "name", value.name, value.scheme?.rawValue ?? "")
        if !value.accent.isEmpty { add(label, "accent", value.accent) }
        for (kind, places) in [("key", value.keys), ("copy", value.copies)] {
          for (place, text) in places.sorted(by: <) { add(label, kind, place, text) }
        }
      }
    }
    let lines = (rows + [["end"]]).map { $0.map(KeyFile.escape).joined(separator: "\t") + "\n" }
    return lines.joined().rawBytes
  }

  /// Of one that is damaged, it gives the roles that stand whole before the damage.
  package static func decode(_ bytes: [UInt8]) throws(NewerFormat) -> (Ledger, isWhole: Bool) {
    // A line without its end may be cut short.
    let lines = String(bytes: bytes).parts("\n", keepingEmpty: true)
    let hasHeader = headers.contains(lines.first ?? "")
    if !hasHeader, Int(lines.first?.after(prefix: "duskd ledger ") ?? "") != nil {
      throw NewerFormat()
    }
    var ledger = Ledger(own: [:])
    var looks: [String: Look] = [:]
    let rows = lines.dropFirst().dropLast().filter { hasHeader && !$0.isEmpty }
    let readable = rows.prefix { add($0, to: &ledger, &looks) }
    ledger.shown = looks["shown"] ?? [:]
    ledger.own = looks["own"] ?? [:]
    for side in Scheme.allCases { ledger.picks[side] = looks["picked-" + side.rawValue] }
    if hasHeader, lines[1...].filter({ !$0.isEmpty }) == Array(readable) + ["end"] {
      return (ledger, true)
    }

    // A role's own value is whole once the shown one begins. That may not be, so it is written again.
    ledger.own = ledger.own.filter { ledger.shown[$0.key] != nil }
    let last = Role.allCases.last { ledger.own[$0] != nil }
    if let last {
      ledger.unconfirmed[last] = ledger.unconfirmed[last] ?? ledger.shown[last]?.name
      for side in Scheme.allCases { ledger.picks[side]?[last] = nil }
    }
    if ledger.isInCharge || readable.isEmpty {
      ledger.isInCharge = true
      ledger.lostRoles += Role.allCases.reversed().prefix { $0 != last }
    }
    return (ledger, false)
  }

  /// Returns whether it is a row.
  private static func add(_ line: String, to ledger: inout Ledger, _ looks: inout [String: Look])
    -> Bool
  {
    let fields = line.parts("\t", keepingEmpty: true).map(KeyFile.unescape)
    if fields == ["in-charge"] {
      ledger.isInCharge = true
      return true
    }
    guard fields.count >= 2, let role = Role(rawValue: fields[1]) else { return false }
    switch (fields[0], fields.dropFirst(2).first ?? "", fields.count) {
    case ("lost", _, 2): ledger.lostRoles.append(role)
    case ("writing", let name, 3): ledger.unconfirmed[role] = name
    case ("echo", let name, 3): ledger.echoes[role, default: []].insert(name)
    case ("overruled", let word, 4):
      guard let side = Scheme(rawValue: word) else { return false }
      ledger.overruled[side, default: [:]][role] = fields[3]
    case (let label, "name", 5):
      looks[label, default: [:]][role] = RoleValue(
        name: fields[3], keys: [:], scheme: SystemScheme(rawValue: fields[4]))
    case (let label, "accent", 4): looks[label]?[role]?.accent = fields[3]
    case (let label, "key", 5): looks[label]?[role]?.keys[fields[3]] = fields[4]
    case (let label, "copy", 5): looks[label]?[role]?.copies[fields[3]] = fields[4]
    default: return false
    }
    return true
  }
}
