extension String {
  /// The candidate that this is most likely a slip for.
  package func nearestMatch(in candidates: [String]) -> String? {
    let typed = Array(asciiLowercased.utf8.prefix(255))
    let scored = candidates.map { ($0, editDistance(typed, Array($0.asciiLowercased.utf8))) }
    guard let (best, distance) = scored.min(by: { $0.1 < $1.1 }) else { return nil }
    return distance <= Swift.min(3, Swift.max(1, typed.count / 3)) ? best : nil
  }
}

/// The end of a message that offers `match`, if there is one.
package func suggestion(_ match: String?) -> String {
  match.map { "; did you mean '\($0)'?" } ?? ""
}

/// Insertions, deletions, substitutions and swaps of neighbours each count as one.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
  var older: [Int] = []
  var previous = Array(0...right.count)
  for i in left.indices {
    var row = [i + 1]
    for j in right.indices {
      var cost = min(row[j] + 1, previous[j + 1] + 1, previous[j] + (left[i] == right[j] ? 0 : 1))
      if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] {
        cost = min(cost, older[j - 1] + 1)
      }
      row.append(cost)
    }
    (older, previous) = (previous, row)
  }
  return previous[right.count]
}
