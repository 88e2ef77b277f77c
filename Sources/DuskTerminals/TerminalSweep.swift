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
    /// Those on the settings of the open terminals that have a wish.
    package var conditions: Set<String> = []
    /// Its descriptor is slow to close, so that should wait until the pass has been reported.
    fileprivate var watcher: Descriptor?
  }

  private struct Change {
    let pty: Pty
    let text: String
    /// What the record then has for it.
    let digest: String?
  }

  /// A program that has written within this time may have stopped in the middle of a sequence.
  private static let quietTime = Duration.milliseconds(3)
  /// Some programs write through this, which does not say to which terminal.
  private static let controllingTerminal = "/dev/tty"
  private static let waitingAdvice =
    translated("One of its windows changes once its output pauses, or goes on after Ctrl+S.")

  private let folders: Folders
  private let ways: TerminalWays
  private var record = TerminalRecord(text: "")
  private var saved = TerminalRecord(text: "")
  private var changes: [Change] = []
  private var texts: [TerminalPalette?: String] = [:]
  private var outcome = Outcome()

  private init(_ environment: Environment, settings: [String: Bool]) {
    folders = environment.folders
    ways = TerminalWays(environment, settings: settings)
  }

  /// `skipping` are the ptys that have half a write. If `waitsForPrograms`, one whose program is at
  /// work is left for the next pass, as is a terminal whose conditions `settings` lacks.
  package static func run(
    _ wishes: TerminalWishes, skipping: Set<String> = [], waitsForPrograms: Bool,
    settings: [String: Bool] = [:], in environment: Environment
  ) throws -> Outcome {
    var sweep = TerminalSweep(environment, settings: settings)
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
      let conditions =
        wishes[terminal.kind].map { _ in KnownApps.settingConditions(of: [terminal.kind.row]) }
        ?? []
      sweep.outcome.conditions.formUnion(conditions)
      if waitsForPrograms, conditions.contains(where: { settings[$0] == nil }) {
        sweep.outcome.isUnfinished = true
        continue
      }
      do {
        try sweep.plan(terminal, ptys.filter { !skipping.contains($0.key) }, wishes[terminal.kind])
      } catch {
        sweep.outcome.obstacles[terminal.pid] = advice(after: error)
      }
    }
    sweep.record.keep(open)
    try sweep.write(waitsForPrograms: waitsForPrograms)
    try sweep.save()
    for kind in KnownTerminal.all {
      ColorSchemeFiles(of: kind, sweep.folders)?.removeAll(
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
      let outcome = try run(
        .init(), skipping: Set(halfDone.map(\.key)), waitsForPrograms: false, in: environment)
      halfDone += outcome.stalled.filter(\.isHalfDone)
      return !Files.exists(path)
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
    // A tab is recorded before its write, which may have been put off.
    let due = ptys.filter {
      record.colors[$0.key] != digest || digest == nil && record.tabs[$0.key] != nil
    }
    if case .signal(let signal) = way {
      try send(signal, to: terminal)
    } else {
      takeSignalBack(from: terminal)
    }
    guard !due.isEmpty else { return }
    if terminal.kind.hasProfiles { return try planProfiles(of: terminal, due, palette) }
    let text = texts[palette] ?? palette.map(Sequences.setting) ?? Sequences.reset
    texts[palette] = text
    changes += due.map { Change(pty: $0, text: text, digest: digest) }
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

  private mutating func planProfiles(
    of terminal: OpenTerminal, _ ptys: [Pty], _ palette: TerminalPalette?
  ) throws {
    let profiles = ways.profiles(of: terminal)
    let tabs = profiles?.tabs ?? [:]
    for pty in ptys {
      // What could not be changed back is not changed. The terminal may not be on the bus yet.
      guard let profiles, let tab = tabs[pty.leader] else {
        outcome.mayBeStarting = true
        outcome.obstacles[terminal.pid] =
          translated("It does not answer on the bus: try again once it responds.")
        continue
      }
      // A profile with a name is the user's choice, whenever they have made it.
      if !tab.profile.isEmpty {
        record.tabs[pty.key] = tab
      } else if record.tabs[pty.key] == nil, terminal.hasUsualSettings {
        record.tabs[pty.key] = profiles.defaultProfile.map { .init(path: tab.path, profile: $0) }
      }
      guard let own = record.tabs[pty.key] else {
        outcome.obstacles[terminal.pid] =
          translated(
            "A tab that was started with settings of its own could not be given them back, so it is left alone: switch it to one of your profiles."
          )
        continue
      }
      if let palette {
        try ColorSchemeFiles(of: terminal.kind, folders)?.add(palette)
        changes.append(
          Change(pty: pty, text: Sequences.choosingColorScheme(palette), digest: palette.digest))
      } else if (try? profiles.restore(own)) != nil {
        (record.colors[pty.key], record.tabs[pty.key]) = (nil, nil)
      }
    }
  }

  private mutating func write(waitsForPrograms: Bool) throws {
    guard !changes.isEmpty else { return }
    let output = try? Inotify()
    outcome.watcher = output?.descriptor
    var paths: [Int32: String] = [:]
    for path in changes.map(\.pty.path) + [Self.controllingTerminal] {
      if let watch = try? output?.add(path, mask: Inotify.written) { paths[watch] = path }
    }
    let quietUntil = EventLoop.now + Self.quietTime
    let before = record.colors
    for change in changes { record.colors[change.pty.key] = TerminalRecord.unsure }
    try save()
    EventLoop().run(atMost: quietUntil - EventLoop.now) { false }
    var busy: Set<String> = []
    for change in changes {
      let pty = change.pty
      record.colors[pty.key] = before[pty.key]
      do {
        guard let descriptor = try pty.open() else { continue }
        // As late as can be.
        let isRunning = waitsForPrograms && pty.isProgramRunning
        busy.formUnion(output?.takeEvents().compactMap { paths[$0.watch] } ?? [])
        if isRunning || busy.contains(pty.path)
          || waitsForPrograms && busy.contains(Self.controllingTerminal)
        {
          outcome.isUnfinished = true
          outcome.obstacles[pty.owner] = Self.waitingAdvice
          continue
        }
        var write = PtyWrite(change.text, to: descriptor, key: pty.key)
        write.proceed()
        if write.isDone {
          record.colors[pty.key] = change.digest
        } else {
          if write.isHalfDone { record.colors[pty.key] = TerminalRecord.unsure }
          outcome.stalled.append(write)
          outcome.obstacles[pty.owner] = Self.waitingAdvice
        }
      } catch {
        outcome.obstacles[pty.owner] = Self.advice(after: error)
      }
    }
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
