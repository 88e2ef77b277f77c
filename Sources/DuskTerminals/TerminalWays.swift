import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

/// Chooses how each terminal gets to its side. A terminal's own way comes first, since that keeps the
/// user's colours and tells the programs inside.
package final class TerminalWays {
  enum Way: Equatable {
    case untouched
    /// It hears of the scheme as any app does.
    case byItself
    case signal(Int32)
    case colors(TerminalPalette)
  }

  private let environment: Environment
  private let folders: Folders
  private let known: KnownApps
  private var themes: [KnownTerminal: SignalledThemes?] = [:]
  private lazy var bus = try? Connection.sessionBus(in: environment, loop: EventLoop())

  package init(_ environment: Environment) {
    self.environment = environment
    folders = environment.folders
    known = KnownApps(folders)
  }

  func way(for terminal: OpenTerminal, _ wish: TerminalWishes.Wish?) -> Way {
    guard let wish else { return .untouched }
    if case .listed(let palette) = wish.palette { return .colors(palette) }
    if followsByItself(terminal, to: wish.side) { return .byItself }
    if let signal = themes(of: terminal.kind)?.signal(for: wish.side, in: terminal) {
      return .signal(signal)
    }
    return wish.palette == .own || known.holds("HasPicture", of: terminal.kind.row)
      ? .untouched : .colors(TerminalPalette(wish.side))
  }

  func themes(of kind: KnownTerminal) -> SignalledThemes? {
    if let read = themes[kind] { return read }
    themes[kind] = SignalledThemes(of: kind, folders)
    return themes[kind].flatMap { $0 }
  }

  /// Where it can keep the colours that it shows, even those that a script has set. Nil too if what
  /// it has kept could be of another theme than its present one.
  func stackPlace(of terminal: OpenTerminal) -> Int? {
    let kind = terminal.kind
    let edits = kind.list("Reloads").compactMap { Files.age(of: "\(folders.config)/\($0)") }
    guard edits.allSatisfy({ $0 > terminal.process.status?.age ?? .zero }),
      !Scheme.allCases.contains(where: { kind.hasTheme(for: $0, known) }),
      !Scheme.allCases.allSatisfy({ themes(of: kind)?.hasTheme(for: $0) == true })
    else { return nil }
    return kind.list("StackPlace").first.flatMap { Int($0) }
  }

  func profiles(of terminal: OpenTerminal) -> Profiles? { Profiles(of: terminal, on: bus) }

  /// Nil for a process that is no known terminal, or that is to be judged as any app is.
  package func verdict(on pid: Int32, as id: AppID, in scheme: Scheme, _ state: TerminalState)
    -> Verdict?
  {
    guard let terminal = OpenTerminal(pid, in: folders.home), terminal.kind.ids.contains(id) else {
      return nil
    }
    let wish = state.wishes[terminal.kind]
    if way(for: terminal, wish) == .byItself
      || wish == nil && followsByItself(terminal, to: scheme)
    {
      return nil
    }
    if terminal.kind.hasProfiles, profiles(of: terminal) == nil {
      return Verdict(
        .unreachable,
        translated(
          "It runs off the session bus, where it could not be changed and changed back, so it is left alone: choose its colours in its settings."
        ))
    }
    if !terminal.sharesOurPtys {
      return Verdict(
        .unreachable,
        translated(
          "It runs in a sandbox, where it could not be changed and changed back, so it is left alone: choose its colours in its settings."
        ))
    }
    if wish?.palette == .standard, way(for: terminal, wish) == .untouched {
      return Verdict(
        .ownTheme,
        translated(
          "Its text could be lost on its background picture, so it is left alone: take that picture off."
        ))
    }
    if state.isOff {
      return Verdict(
        .unreachable,
        translated("Terminals are left alone since 'duskctl disable': run 'duskctl enable'."))
    }
    if let failure = state.failure {
      return Verdict(
        .unreachable,
        translated("Terminals are left as they are, since duskd {failure}.", ["failure": failure]))
    }
    if let cause = state.obstacles[pid] { return Verdict(.partial, cause) }
    guard wish == nil else { return Verdict(.live) }
    return Verdict(
      .live,
      translated(
        "Its own settings choose its colours until you set it to light or dark: for duskd's to follow the session, put 'follow = true' under [terminals] in duskd.conf."
      ))
  }

  private func followsByItself(_ terminal: OpenTerminal, to side: Scheme) -> Bool {
    terminal.kind.hasTheme(for: side, known) && FrontFiles(folders).isSetUp
  }
}

/// What the daemon knows of its terminals.
package struct TerminalState: Sendable {
  package var wishes = TerminalWishes()
  /// By `duskctl disable`.
  package var isOff = false
  /// Of the last sweep as a whole.
  package var failure: String?
  /// Why a window has not changed, by its terminal's process.
  package var obstacles: [Int32: String] = [:]

  package init() {}
}

extension KnownTerminal {
  var hasProfiles: Bool { !list("Profiles").isEmpty }

  var hasBoldColor: Bool { !list("HasBoldColor").isEmpty }
}
