import DuskBus
import DuskCore
import Linux

/// How a desktop gets the keys and the windows' menu.
package protocol DesktopControls: InSession {
  /// Turns on duskd's script, on a desktop that has one.
  func startScript() throws
  func script() -> (state: Controls.Script, detail: String)
  func inverter() -> Controls.Inverter
  /// Every key that does something now. Some desktops can only be asked about `candidates`.
  func bindings(around candidates: [Chord]) throws -> [KeyBinding]
  /// Makes these duskd's keys, and no others.
  func bind(_ keys: [Shortcut: Chord]) throws
  /// What the user has to add, and where. Nil where duskd can bind the keys.
  func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])?
  /// Takes out our own entries only, whether or not it is running.
  func removeControls() throws
}

extension DesktopControls {
  package func startScript() throws {}
  package func script() -> (state: Controls.Script, detail: String) { (.unneeded, "") }
  package func inverter() -> Controls.Inverter { .unsupported }
  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? { nil }

  package func plan(for wanted: WantedKeys) throws -> KeyPlan {
    let candidates = Shortcut.allCases.flatMap { wanted[$0] ?? $0.usualKeys }
    return KeyPlan(wanted, among: try bindings(around: candidates))
  }

  package func controls(for wanted: WantedKeys) throws -> Controls {
    var controls = Controls()
    (controls.script, controls.detail) = script()
    controls.inverter = inverter()
    let plan = try plan(for: wanted)
    var unbound: [(Shortcut, Chord)] = []
    for shortcut in Shortcut.allCases {
      guard let key = plan.freeKeys(for: shortcut).first else { continue }
      controls.keys[shortcut] = key
      if plan.isBound(shortcut) {
        controls.bound += [shortcut]
      } else {
        unbound += [(shortcut, key)]
      }
    }
    if let edit = edit(for: unbound) { (controls.placeToEdit, controls.linesToPaste) = edit }
    return controls
  }

  /// Returns once the desktop has taken them, or has had its time.
  package func bindKeys(_ wanted: WantedKeys) throws {
    let now = try controls(for: wanted)
    guard [.unneeded, .running].contains(now.script), now.placeToEdit == nil else { return }
    let plan = try plan(for: wanted)
    try bind(Shortcut.allCases.reduce(into: [:]) { $0[$1] = plan.keysToBind(for: $1).first })
    try session.wait {
      let controls = try controls(for: wanted)
      return controls.bound.count == controls.keys.count
    }
  }
}

extension GSettings {
  /// Those in any key of these schemas, whether that holds one or a list.
  func bindings(in schemas: [String]) -> [KeyBinding] {
    schemas.flatMap(keys(of:)).flatMap { list($0) + [value(of: $0)?.name ?? ""] }
      .compactMap(Chord.init).map { KeyBinding($0) }
  }
}
