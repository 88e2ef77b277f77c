import DuskFiles
import Linux

/// Lines of ours in a shell script of the user's. They go at its top, since such a script often ends
/// by becoming the desktop. The first says what they were, and whether the file was made for them.
private struct MarkedBlock {
  static let start = "# BEGIN duskd. 'duskctl disable' takes this block out: "
  static let end = "# END duskd."
  static let byteOrderMark = "\u{feff}".rawBytes

  let lines: Range<Int>
  /// As they were written, even if an editor has since indented them or changed their ends.
  let body: [String]
  let isUnedited: Bool
  let hasMadeFile: Bool

  /// The first in the file.
  init?(in bytes: [UInt8]) {
    let text = Linux.lines(of: bytes)
    guard let first = text.firstIndex(where: { $0.trimmed.hasPrefix(Self.start) }) else {
      return nil
    }
    let last = text[first...].firstIndex { $0.trimmed == Self.end }
    let indent = String(text[first].prefix { $0 != "#" })
    let words = text[first].trimmed.after(prefix: Self.start)?.words ?? []
    lines = first..<(last ?? first) + 1
    body = text[lines].dropFirst().dropLast().map { $0.after(prefix: indent) ?? $0 }
    isUnedited = last != nil && words.first == Self.checksum(of: body)
    hasMadeFile = words.last == "1"
  }

  static func checksum(of body: [String]) -> String {
    body.joined(separator: "\n").rawBytes.checksum
  }

  /// The file with those lines in its place. A byte order mark before it stays.
  func replaced(in bytes: [UInt8], by new: [String]) -> [UInt8] {
    let mark = bytes.starts(with: Self.byteOrderMark) ? Self.byteOrderMark : []
    var text = Array(bytes.dropFirst(mark.count)).rawLines
    text.replaceSubrange(lines, with: new.map(\.rawBytes))
    return mark + [UInt8](rawLines: text)
  }
}

extension UserFiles {
  package func insertBlock(_ wanted: [String], in path: String) throws {
    let text = wanted.joined(separator: "\n")
    func leftAlone(_ cause: ManualEdit.Cause) -> ManualEdit { ManualEdit(path, cause, lines: text) }
    let exists = Files.exists(path)
    do {
      let bytes = Files.kind(of: path) == nil ? [] : try Files.read(path)
      let block = MarkedBlock(in: bytes)
      let mayRewrite = block?.isUnedited == true && !Files.isManaged(path)
      if mayRewrite ? block?.body == wanted : Self.holds(text, at: path) { return }
      guard !Files.isManaged(path) else { throw leftAlone(.managed) }
      guard block?.isUnedited != false else { throw leftAlone(.editedBlock) }
      let interpreter = lines(of: bytes).first?.after(prefix: "#!")?.words.map(\.baseName)
      guard interpreter?.contains(where: LoginShell.bourneShells.contains) != false else {
        throw leftAlone(.otherLanguage)
      }

      let stamp = "\(MarkedBlock.checksum(of: wanted)) \(block?.hasMadeFile ?? !exists ? 1 : 0)"
      let new = [MarkedBlock.start + stamp] + wanted + [MarkedBlock.end]
      var all = bytes.rawLines
      let top = all.count > 1 && bytes.starts(with: "#!".utf8) ? 1 : 0
      all.insert(contentsOf: new.map(\.rawBytes), at: top)
      try write(block?.replaced(in: bytes, by: new) ?? [UInt8](rawLines: all), to: path)
    } catch let error as SystemError {
      throw leftAlone(.failed("\(error)"))
    }
  }

  /// Every one, and names any other line of ours that is left.
  package func takeBlocksOut(of path: String) -> [SetupFact] {
    let marks = ["BEGIN duskd", "END duskd", OwnLines.ofAdapters, "duskctl' " + Login.command]
    return OwnLines(path: path, marks: marks).undo(by: removeBlocks)
  }

  private func removeBlocks(from path: String) throws {
    guard var bytes = try? Files.read(path), let first = MarkedBlock(in: bytes) else { return }
    let remedy = "take out the lines from BEGIN duskd to END duskd"
    try Self.requireEditable(path, remedy: remedy)
    // Each turn reads the whole file. More copies than this are named as left.
    for _ in 0..<16 {
      guard let block = MarkedBlock(in: bytes) else { break }
      guard block.isUnedited else {
        throw InputError("duskd's block in \(path) was edited, so it was left alone; \(remedy)")
      }
      bytes = block.replaced(in: bytes, by: [])
    }
    try bytes.isEmpty && first.hasMadeFile ? remove(path) : write(bytes, to: path)
  }
}
