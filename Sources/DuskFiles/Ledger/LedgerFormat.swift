import DuskCore
import Linux

/// A ledger as text: one fact a line, in fields that tabs divide. docs/daemon.md describes it.
package enum LedgerFormat {
  package enum Fault: Error { case damaged, newer }

  private static let header = "duskd ledger 1"

  package static func encode(_ ledger: Ledger) -> [UInt8] {
    var rows = [[header]] + (ledger.isInCharge ? [["in-charge"]] : [])
    let looks = [("own", ledger.own), ("shown", ledger.shown)]
    let picks = Scheme.allCases.map { ("picked-" + $0.rawValue, ledger.picks[$0] ?? [:]) }
    for role in Role.allCases {
      if let name = ledger.unconfirmed[role] { rows.append(["writing", role.rawValue, name]) }
      for (label, look) in looks + picks {
        guard let value = look[role] else { continue }
        let start = [label, role.rawValue]
        rows.append(start + ["name", value.name, value.scheme?.rawValue ?? ""])
        for (kind, places) in [("key", value.keys), ("copy", value.copies)] {
          rows += places.sorted { $0.key < $1.key }.map { start + [kind, $0, $1] }
        }
      }
    }
    let lines = (rows + [["end"]]).map { $0.map(KeyFile.escape).joined(separator: "\t") + "\n" }
    return lines.joined().rawBytes
  }

  package static func decode(_ bytes: [UInt8]) throws(Fault) -> Ledger {
    let lines = String(bytes: bytes).parts("\n")
    guard lines.first == header else {
      throw lines.first?.hasPrefix("duskd ledger ") == true ? .newer : .damaged
    }
    guard lines.count > 1, lines.last == "end" else { throw .damaged }
    var ledger = Ledger(own: [:])
    var looks: [String: Look] = [:]
    for line in lines.dropFirst().dropLast() {
      let fields = line.parts("\t", keepingEmpty: true).map(KeyFile.unescape)
      if fields == ["in-charge"] {
        ledger.isInCharge = true
        continue
      }
      guard fields.count >= 3, let role = Role(rawValue: fields[1]) else { throw .damaged }
      switch (fields[0], fields[2], fields.count) {
      case ("writing", let name, 3):
        ledger.unconfirmed[role] = name
      case (let label, "name", 5):
        looks[label, default: [:]][role] = RoleValue(
          name: fields[3], keys: [:], scheme: SystemScheme(rawValue: fields[4]))
      case (let label, "key", 5):
        looks[label]?[role]?.keys[fields[3]] = fields[4]
      case (let label, "copy", 5):
        looks[label]?[role]?.copies[fields[3]] = fields[4]
      default:
        throw .damaged
      }
    }
    ledger.own = looks["own"] ?? [:]
    ledger.shown = looks["shown"] ?? [:]
    for side in Scheme.allCases { ledger.picks[side] = looks["picked-" + side.rawValue] }
    return ledger
  }
}
