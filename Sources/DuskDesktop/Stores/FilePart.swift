import Linux

/// Some keys of a file, or all of it, as places that a ledger can hold.
struct FilePart: Sendable {
  /// Relative to the folder of configuration or, after `~/`, to the home folder.
  let file: String
  /// Nil stands for the whole file.
  private let isSelected: (@Sendable (SettingsFile.Key) -> Bool)?

  init(whole file: String) { (self.file, isSelected) = (file, nil) }

  init(_ file: String, where isSelected: @escaping @Sendable (SettingsFile.Key) -> Bool) {
    (self.file, self.isSelected) = (file, isSelected)
  }

  init(_ file: String, _ group: String, _ names: String...) {
    self.init(file) { $0.group == group && names.contains($0.name) }
  }

  func place(_ key: SettingsFile.Key) -> String { "\(file)|\(key.name)|\(key.group)" }

  /// For `restore`: one key, with a value that is escaped already.
  func line(_ group: String, _ name: String, _ value: String) -> [String: String] {
    [place(.init(group: group, name: name)): "\(name)=\(value)"]
  }

  func read(in session: DesktopSession) throws -> [String: String] {
    guard let text = try text(in: session) else { return [:] }
    guard let isSelected else { return [file: text] }
    return Dictionary(SettingsFile(text).lines(where: isSelected).map { (place($0), $1) }) { $1 }
  }

  /// Makes it as `saved` has it, which may hold other parts too. Returns the keys that it changed.
  @discardableResult
  func restore(_ saved: [String: String], in session: DesktopSession) throws -> [SettingsFile.Key] {
    try QtLock.holding(for: path(in: session)) { try rewrite(as: saved, in: session) }
  }

  private func rewrite(as saved: [String: String], in session: DesktopSession) throws
    -> [SettingsFile.Key]
  {
    let old = try text(in: session)
    var new = saved[file]
    var changed: [SettingsFile.Key] = []
    if let isSelected {
      var settings = SettingsFile(old ?? "")
      let present = settings.lines(where: isSelected)
      let savedKeys = saved.keys.compactMap { $0.after(prefix: file + "|")?.cut(at: "|") }
        .map { SettingsFile.Key(group: $0.after, name: $0.before) }.filter(isSelected)
      changed = Set(savedKeys).union(present.keys).filter { present[$0] != saved[place($0)] }
        .sorted { place($0) < place($1) }
      guard !changed.isEmpty else { return [] }
      for key in changed { settings.set(key, toLine: saved[place(key)]) }
      new = settings.text.isEmpty ? nil : settings.text
    }
    guard new != old else { return [] }
    let path = path(in: session)
    if new == nil, Files.linkTarget(path) == nil {
      try Files.remove(path)
    } else {
      try Files.replace(path, with: (new ?? "").rawBytes, mode: 0o600)
    }
    return changed
  }

  private func path(in session: DesktopSession) -> String {
    file.after(prefix: "~").map { session.folders.home + $0 } ?? "\(session.folders.config)/\(file)"
  }

  private func text(in session: DesktopSession) throws -> String? {
    do { return String(bytes: try Files.read(path(in: session))) } catch {
      guard error.isMissingFile else { throw error }
      return nil
    }
  }
}

extension [FilePart] {
  func read(in session: DesktopSession) throws -> [String: String] {
    try reduce(into: [:]) { $0.merge(try $1.read(in: session)) { $1 } }
  }
}
