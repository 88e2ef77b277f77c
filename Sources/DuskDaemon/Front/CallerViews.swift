import DBus
import DuskBus
import DuskCore

/// Decides what each kind of caller sees of the portal. It does no I/O.
package struct CallerViews {
  private let layers: Layers

  package init(_ layers: Layers) { self.layers = layers }

  package var all: [String: [Mode: SettingsView]] {
    let modes = Mode.allCases.map { ($0, view(of: layers.state(ofAppIn: $0))) }
    return [CallerIdentity.anonymous.kind: Dictionary(uniqueKeysWithValues: modes)]
  }

  private func view(of state: State) -> SettingsView { [.colorScheme: .uint32(state.portalValue)] }
}
