import Linux

/// A file of keys in groups, from which some lines are saved and later put back. All other lines
/// stay byte for byte.
package struct SettingsFile {
  package struct Key: Hashable {
    /// As between the outer brackets. Empty before the first group.
    package let group: String
    package let name: String
  }

  private var lines: [(key: Key, text: String)] = []

  package init(_ text: String) {
    var group = ""
    for line in (text.before(suffix: "\n") ?? text).parts("\n", keepingEmpty: true)
    where !text.isEmpty {
      let header = line.trimmed.after(prefix: "[")?.before(suffix: "]")
      group = header ?? group
      // xsettingsd has a space in place of the equals sign.
      let name = line.cut(at: "=")?.before.trimmed ?? line.words.first ?? ""
      let isKey = header == nil && !line.hasPrefix("#")
      lines.append((Key(group: group, name: isKey ? name : ""), line))
    }
  }

  package var text: String { lines.map { $0.text + "\n" }.joined() }

  /// The whole line of each key that is selected.
  package func lines(where isSelected: (Key) -> Bool) -> [Key: String] {
    Dictionary(lines.filter { !$0.key.name.isEmpty && isSelected($0.key) }) { $1 }
  }

  /// Nil takes the key out, and its group too if that leaves it empty.
  package mutating func set(_ key: Key, toLine text: String?) {
    guard let text else {
      lines.removeAll { $0.key == key }
      let group = lines.filter { $0.key.group == key.group }
      guard !key.group.isEmpty, group.count(where: { !$0.text.trimmed.isEmpty }) == 1 else {
        return
      }
      lines.removeAll { $0.key.group == key.group }
      while lines.last?.text == "" { lines.removeLast() }
      return
    }
    if let index = lines.lastIndex(where: { $0.key == key }) {
      lines[index].text = text
    } else if let last = lines.lastIndex(where: { $0.key.group == key.group && $0.text != "" }) {
      lines.insert((key, text), at: last + 1)
    } else if key.group.isEmpty {
      lines.insert((key, text), at: 0)
    } else {
      if let last = lines.last { lines.append((Key(group: last.key.group, name: ""), "")) }
      lines += [(Key(group: key.group, name: ""), "[\(key.group)]"), (key, text)]
    }
  }
}
