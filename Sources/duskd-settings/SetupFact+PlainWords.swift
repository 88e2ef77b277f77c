import DuskSetup
import Linux

extension [SetupFact] {
  var needsLogin: Bool { contains { $0.weight == .waiting } }

  /// What works now, what will, and what is not done, for someone who need not know how duskd works.
  var inPlainWords: [String] {
    sorted { $0.weight < $1.weight }.flatMap(\.inPlainWords).withoutRepeats
  }
}

extension SetupFact {
  fileprivate var inPlainWords: [String] {
    let later = translated("Some apps follow only after you have logged out and in again.")
    switch self {
    case .adapterLoads, .restartedPortal, .frontLeavesAtLogin, .key(.session, _):
      return []
    case .frontInUse:
      return [translated("Browsers and most newer apps follow your choices now.")]
    case .key(.app, let key):
      return [translated("{key} flips the window that you are in.", ["key": "\(key)"])]
    case .scriptAwaitsLogin(let keys):
      let values = keys[.app].map { ["key": "\($0)"] }
      return [later]
        + (values.map { [translated("From then on, {key} flips the window that you are in.", $0)] }
          ?? [])
    case .adaptersAwaitLogin, .frontAwaitsDesktop, .portalLeftAlone, .noSessionBus:
      return [later]
    case .adapterNotBuilt, .variableReplaced, .loginLacks, .frontStandsDown, .portalLacksFront:
      return [
        translated("Some apps cannot follow. To see why, run “duskctl doctor” in a terminal.")
      ]
    default:
      return [([sentence.asSentence] + linesToPaste).joined(separator: "\n")]
    }
  }
}
