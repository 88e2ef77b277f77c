import DuskBus
import DuskCore
import DuskFiles

/// What a step has done or found. `SetupFact+Words` puts it into words.
package enum SetupFact: Error, Equatable, Sendable {
  /// What the portal is doing that a restart would end.
  package enum PortalUse: Sendable { case screenShare, dialog }

  package enum Weight: Comparable {
    /// Only the doctor mentions it.
    case fine
    case news
    /// Nothing is broken, but there is more to be had.
    case note
    /// All is set up, and shows later.
    case waiting
    case fault
  }

  case notEnabled, noSessionBus, syncOutlastsDisable
  case failed(String)
  case needsEdit(ManualEdit)
  /// A file lacks what `enable` puts there.
  case lacking(String)
  case leftBehind(String, line: Int)

  case adapterLoads(toolkit: String)
  case adapterNotBuilt(toolkit: String)
  case adaptersAwaitLogin
  case variableReplaced(ProfileLine)
  /// `by` is what sets up a login: a shell, or systemd's generator.
  case loginLacks(variable: String, by: String)
  case unknownShell(String, additions: [String])

  case autostartOff(String)
  case unitOff(String)
  case needsStartByCompositor

  case restartedPortal, frontInUse, frontStandsDown, frontAwaitsDesktop, frontLeavesAtLogin
  case portalLeftAlone(PortalUse?)
  /// With what to do, where `enable` cannot restart it.
  case portalLacksFront(remedy: String?)

  case keysNeedDesktop, scriptNotInstalled, scriptOff, extensionsOff
  case scriptAwaitsLogin([Shortcut: Chord])
  case scriptUnfit(desktop: String, version: String)
  case scriptFailed(desktop: String, detail: String)
  case key(Shortcut, Chord)
  case noFreeKey(Shortcut, among: [Chord])
  case keyNotBound(Shortcut, Chord)
  case keysByHand([Shortcut: Chord], place: String, lines: [String])
  case cannotInvert(Controls.Inverter)
  case darkman(lines: [String])

  init(_ error: any Error) {
    self = error as? SetupFact ?? (error as? ManualEdit).map(Self.needsEdit) ?? .failed("\(error)")
  }

  package var weight: Weight {
    switch self {
    case .adapterLoads: .fine
    case .cannotInvert(let reason): reason == .needsRebuild ? .fault : .note
    case .restartedPortal, .frontInUse, .key: .news
    case .notEnabled, .syncOutlastsDisable, .adapterNotBuilt, .needsStartByCompositor,
      .frontLeavesAtLogin, .keysNeedDesktop, .scriptNotInstalled, .keysByHand, .darkman:
      .note
    case .noSessionBus, .adaptersAwaitLogin, .frontAwaitsDesktop, .portalLeftAlone,
      .scriptAwaitsLogin:
      .waiting
    case .failed, .needsEdit, .lacking, .leftBehind, .variableReplaced, .loginLacks, .unknownShell,
      .autostartOff, .unitOff, .frontStandsDown, .portalLacksFront, .scriptOff, .extensionsOff,
      .scriptUnfit, .scriptFailed, .noFreeKey, .keyNotBound:
      .fault
    }
  }

  package var isDone: Bool { weight < .note }
}

/// Nothing, or why it failed.
func attempt(_ work: () throws -> Void) -> [SetupFact] {
  do { try work() } catch { return [SetupFact(error)] }
  return []
}
