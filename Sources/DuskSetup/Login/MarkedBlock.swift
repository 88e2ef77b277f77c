import DuskFiles
import Linux

/// Lines of ours in a shell script of the user's. They go at its top, since such a script often ends
/// by becoming the desktop. The first says what they were, and whether the file was made for them.
private struct MarkedBlock {
  static let start = "# BEGIN duskd. 'duskctl disable' takes this block out: "
  static let end = "# END duskd."

  let lines: Range<Int>
  let isUnedited: Bool
  let hasMadeFile: Bool

  init?(in text: [[UInt8]]) {
    guard let first = text.firstIndex(where: { $0.starts(with: Self.start.utf8) }) else {
      return nil
    }
    let last = text[first...].firstIndex { $0.elementsEqual(Self.end.utf8) }
    let words = String(bytes: text[first].dropFirst(Self.start.utf8.count)).words
    lines = first..<(last ?? first) + 1
    isUnedited =
      last != nil
      && words.first == [UInt8](rawLines: Array(text[lines].dropFirst().dropLast())).checksum
    hasMadeFile = words.last == "1"
  }
}

extension UserFiles {
  static func hasBlock(_ path: String) -> Bool {
    (try? Files.read(path)).flatMap { MarkedBlock(in: $0.rawLines) } != nil
  }

  package func insertBlock(_ wanted: [String], in path: String) throws {
    guard !wanted.isEmpty else { return try removeBlock(from: path) }
    func leftAlone(_ reason: String) -> ManualEdit {
      ManualEdit(
        reason: "\(path) \(reason), so it was left alone. Put these lines at its top",
        lines: wanted.joined(separator: "\n"))
    }
    let exists = Files.exists(path)
    let present = exists ? try? Files.read(path) : []
    var text = (present ?? []).rawLines
    let block = MarkedBlock(in: text)
    let found = lines(of: present ?? []).map(\.trimmed)
    if block?.isUnedited != true || Files.isManaged(path),
      wanted.map(\.trimmed).allSatisfy(found.contains)
    {
      return
    }
    guard !Files.isManaged(path) else { throw leftAlone("is a link or read-only") }
    guard present != nil else { throw leftAlone("cannot be read") }
    guard block?.isUnedited != false else {
      throw leftAlone("has a block of duskd's that was edited")
    }

    let interpreter = found.first?.after(prefix: "#!")?.words.map(\.baseName)
    guard interpreter?.contains(where: LoginSetup.bourneShells.contains) != false else {
      throw ManualEdit(
        reason: "\(path) is no sh script, so it was left alone. Have it do the same as",
        lines: wanted.joined(separator: "\n"))
    }

    let body = wanted.map(\.rawBytes)
    let stamp = "\([UInt8](rawLines: body).checksum) \(block?.hasMadeFile ?? !exists ? 1 : 0)"
    let top = text.count > 1 && text[0].starts(with: "#!".utf8) ? 1 : 0
    text.replaceSubrange(
      block?.lines ?? top..<top,
      with: [(MarkedBlock.start + stamp).rawBytes] + body + [MarkedBlock.end.rawBytes])
    do { try write([UInt8](rawLines: text), to: path) } catch {
      throw leftAlone("cannot be written (\(error))")
    }
  }

  package func removeBlock(from path: String) throws {
    guard var text = (try? Files.read(path))?.rawLines, let block = MarkedBlock(in: text) else {
      return
    }
    let remedy = "take out the lines from BEGIN duskd to END duskd"
    try Self.requireEditable(path, remedy: remedy)
    guard block.isUnedited else {
      throw InputError("duskd's block in \(path) was edited, so it was left alone; \(remedy)")
    }
    text.removeSubrange(block.lines)
    let rest = [UInt8](rawLines: text)
    try rest.isEmpty && block.hasMadeFile ? remove(path) : write(rest, to: path)
  }
}
