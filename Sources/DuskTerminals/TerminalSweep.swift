import DuskApps
import DuskCore
import Linux

/// One pass over the open terminals, which brings each as far as can be done without waiting for it.
package struct TerminalSweep {
  package struct Outcome: Sendable {
    /// Another pass would do more soon: a program is in the middle of its output.
    package var isUnfinished = false
    /// Something may still be starting. That is worth another pass only while a pty is new.
    package var mayBeStarting = false
    /// To ptys that take nothing more for now, as after Ctrl+S.
    package var stalled: [PtyWrite] = []
    package var obstacles: [Int32: String] = [:]
    /// Its descriptor is slow to close, so that should wait until the pass has been reported.
    fileprivate var watcher: Descriptor?
  }

  private struct Change {
    let pty: Pty
    let text: String
    /// What the record then has for it.
    let digest: String?
  }

  private static let waitingAdvice =
    translated("One of its windows changes once its output pauses, or goes on after Ctrl+S.")

  private let folders: Folders
  private let ways: TerminalWays
  private var record = TerminalRecord(text: "")
  private var saved = TerminalRecord(text: "")
  private var changes: [Change] = []
  private var outcome = Outcome()

  private init(_ environment: Environment) {
    folders = environment.folders
    ways = TerminalWays(environment)
  }

  /// `skipping` are the ptys that have half a write. The terminals of the apps in `renewing` get their
  /// colours again, since a program may have reset those.
  package static func run(
    _ wishes: TerminalWishes, skipping: Set<String> = [], renewing: Set<AppID> = [],
    in environment: Environment
  ) throws -> Outcome {
    var sweep = TerminalSweep(environment)
    let path = TerminalRecord.path(sweep.folders)
    try Files.createFolder(path.parentPath)
    let lock = try Descriptor(lockingFolder: path.parentPath, patience: .seconds(5))
    defer { lock.unlock() }
    sweep.saved = TerminalRecord(text: Files.text(path) ?? "")
    sweep.record = sweep.saved
    var open: Set<String> = []
    for terminal in OpenTerminal.all(in: sweep.folders.home)
    where wishes[terminal.kind] != nil || !sweep.record.isEmpty {
      let (ptys, hasMore) = terminal.ptys
      open.formUnion([terminal.key] + ptys.map(\.key))
      sweep.outcome.mayBeStarting = sweep.outcome.mayBeStarting || hasMore
      if hasMore, wishes[terminal.kind] != nil {
        sweep.outcome.obstacles[terminal.pid] =
          translated("A window whose program has ended keeps the colours that it has.")
      }
      if terminal.kind.ids.contains(where: renewing.contains) {
        for pty in ptys where sweep.record.colors[pty.key] != nil {
          sweep.record.colors[pty.key] = TerminalRecord.unsure
        }
      }
      do {
        try sweep.plan(terminal, ptys.filter { !skipping.contains($0.key) }, wishes[terminal.kind])
      } catch {
        sweep.outcome.obstacles[terminal.pid] = advice(after: error)
      }
    }
    sweep.record.keep(open)
    try sweep.write()
    try sweep.save()
    for kind in KnownTerminal.all {
      ProfileFiles(of: kind, sweep.folders)?.removeOurs(
        but: Set(sweep.record.colors.values + sweep.changes.compactMap(\.digest)))
    }
    return sweep.outcome
  }

  /// Gives every terminal its own colours back. Returns whether that is done.
  package static func resetAll(in environment: Environment) throws -> Bool {
    let path = TerminalRecord.path(environment.folders)
    var halfDone: [PtyWrite] = []
    return try EventLoop().keepAsking(atMost: .seconds(3)) {
      guard Files.exists(path) else { return true }
      for index in halfDone.indices { halfDone[index].proceed() }
      halfDone.removeAll { !$0.isHalfDone }
      let outcome = try run(.init(), skipping: Set(halfDone.map(\.key)), in: environment)
      halfDone += outcome.stalled.filter(\.isHalfDone)
      return !TerminalRecord(text: Files.text(path) ?? "").hasChanges
    }
  }

  private mutating func plan(_ terminal: OpenTerminal, _ ptys: [Pty], _ wish: TerminalWishes.Wish?)
    throws
  {
    let way = ways.way(for: terminal, wish)
    let palette: TerminalPalette? = if case .colors(let palette) = way { palette } else { nil }
    // One that has only just started does not catch its signals yet.
    if let wish, palette != nil, ways.themes(of: terminal.kind)?.hasTheme(for: wish.side) == true {
      outcome.mayBeStarting = true
    }
    let digest = palette?.digest
    if palette != nil, ptys.contains(where: \.isNew) { outcome.mayBeStarting = true }
    let due = ptys.filter {
      record.colors[$0.key] != digest || palette != nil && $0.mayHaveLostOutput
    }
    if case .signal(let signal) = way {
      try send(signal, to: terminal)
    } else {
      takeSignalBack(from: terminal)
    }
    guard !due.isEmpty else { return }
    if let files = ProfileFiles(of: terminal.kind, folders) {
      let isColored = ptys.contains { record.colors[$0.key] != nil }
      return try planProfiles(of: terminal, due, palette, files, isColored: isColored)
    }
    let place = ways.stackPlace(of: terminal)
    let text =
      palette.map { Sequences.setting($0, in: terminal.kind) }
      ?? Sequences.resetting(terminal.kind) + (place.map(Sequences.restoring) ?? "")
    changes += due.map { pty in
      let saving = record.colors[pty.key] == nil ? place.map(Sequences.saving) : nil
      return Change(pty: pty, text: (saving ?? "") + text, digest: digest)
    }
  }

  private mutating func send(_ signal: Int32, to terminal: OpenTerminal) throws {
    guard record.signals[terminal.key] != signal else { return }
    // Recorded as 0 first, so that after a crash the next pass signals again.
    if record.signals[terminal.key] == nil {
      record.signals[terminal.key] = 0
      try save()
    }
    if terminal.send(signal) { record.signals[terminal.key] = signal }
  }

  private mutating func takeSignalBack(from terminal: OpenTerminal) {
    guard record.signals.removeValue(forKey: terminal.key) != nil,
      let themes = ways.themes(of: terminal.kind)
    else { return }
    _ = terminal.send(themes.firstSignal)
  }

  /// What could not be changed back, or not without changing more than colours, is left alone.
  private mutating func planProfiles(
    of terminal: OpenTerminal, _ ptys: [Pty], _ palette: TerminalPalette?, _ files: ProfileFiles,
    isColored: Bool
  ) throws {
    let profiles = ways.profiles(of: terminal)
    let names = profiles?.names ?? [:]
    for pty in ptys {
      guard let profiles, let name = names[pty.leader] else {
        // It may not be on the bus yet.
        outcome.mayBeStarting = true
        outcome.obstacles[terminal.pid] =
          translated("It does not answer on the bus: try again once it responds.")
        continue
      }
      // A split of a tab that has our colours starts with its copy.
      let isSplit = isColored && name.isEmpty && record.tabs[pty.key] == nil
      let isUsual = isSplit || profiles.hasDefault(named: name, inTabOf: pty.leader, terminal)
      let copied =
        record.tabs[pty.key].flatMap { $0.isEmpty ? nil : $0 }
        ?? (isUsual ? profiles.defaultName : nil)
      let hasOtherProfile = !name.isEmpty && name != copied && profiles.saved.contains(name)
      guard !hasOtherProfile, let own = copied.map(files.colorScheme(ofProfile:)),
        let wayBack = Sequences.choosing(colorScheme: own)
      else {
        (record.colors[pty.key], record.tabs[pty.key]) = (nil, copied ?? "")
        guard palette != nil else { continue }
        outcome.obstacles[terminal.pid] =
          translated(
            "A tab would lose settings of its own, so it is left alone: only those with the default profile change."
          )
        continue
      }
      record.tabs[pty.key] = copied
      let text = try palette.flatMap {
        Sequences.choosing(colorScheme: try files.add($0, like: own))
      }
      changes.append(Change(pty: pty, text: text ?? wayBack, digest: palette?.digest))
    }
  }

  private mutating func write() throws {
    guard !changes.isEmpty else { return }
    let output = OutputWatch(changes.map(\.pty))
    outcome.watcher = output.events?.descriptor
    let before = record.colors
    for change in changes { record.colors[change.pty.key] = TerminalRecord.unsure }
    try save()
    record.colors = before
    var waiting = changes
    while !waiting.isEmpty {
      output.wait()
      waiting = waiting.filter { change in
        do {
          return try attempt(change, watching: output) == .mayGoOn
        } catch {
          outcome.obstacles[change.pty.owner] = Self.advice(after: error)
          return false
        }
      }
    }
  }

  private mutating func attempt(_ change: Change, watching output: OutputWatch) throws(SystemError)
    -> OutputWatch.Finding?
  {
    let pty = change.pty
    guard let descriptor = try pty.open() else { return nil }
    let finding = output.look(at: pty)
    switch finding {
    case .mayGoOn:
      break
    case .writes:
      outcome.isUnfinished = true
      outcome.obstacles[pty.owner] = Self.waitingAdvice
    case .pauses:
      var write = PtyWrite(change.text, to: pty, through: descriptor)
      write.proceed()
      if write.isDone {
        record.colors[pty.key] = change.digest
      } else {
        if write.isHalfDone { record.colors[pty.key] = TerminalRecord.unsure }
        outcome.stalled.append(write)
        outcome.obstacles[pty.owner] = Self.waitingAdvice
      }
    }
    return finding
  }

  private static func advice(after error: any Error) -> String {
    translated(
      "One of its windows is left as it is, since duskd {failure}.", ["failure": "\(error)"])
  }

  private mutating func save() throws(SystemError) {
    guard record != saved else { return }
    let path = TerminalRecord.path(folders)
    if record.isEmpty {
      try Files.remove(path)
    } else {
      try Files.replace(path, with: record.text.rawBytes, mode: 0o600, durably: false)
    }
    saved = record
  }
}
