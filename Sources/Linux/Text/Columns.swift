/// Text laid out for a terminal.
package enum Columns {
  /// Rows whose cells line up. Only the last cell of a row may be styled.
  package static func table(_ rows: [[String]], indent: String = "") -> [String] {
    var widths: [Int] = []
    for row in rows {
      for (column, cell) in row.dropLast().enumerated() {
        if column == widths.count { widths.append(0) }
        widths[column] = max(widths[column], cell.count)
      }
    }
    return rows.map { row in
      let padded = zip(row.dropLast(), widths).map { (cell: String, width: Int) -> String in
        cell + spaces(width - cell.count + 2)
      }
      return indent + padded.joined() + (row.last ?? "")
    }
  }

  /// Labels aligned on their colons, as `timedatectl` has them.
  package static func fields(_ rows: [(label: String, value: String)]) -> [String] {
    let width = rows.map(\.label.count).max() ?? 0
    return rows.map { "\(spaces(width - $0.label.count))\($0.label): \($0.value)" }
  }

  private static func spaces(_ count: Int) -> String { String(repeating: " ", count: count) }
}
