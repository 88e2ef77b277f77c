import DuskCore
import Linux

/// How the keys, and the script that brings the windows' menu, stand on the running desktop.
package struct Controls: Equatable, Transferable {
  package enum Script: String, CaseIterable, Transferable {
    case unneeded, running, notInstalled, off, allExtensionsOff, awaitsLogin
    /// `detail` is the version of the desktop.
    case unfit
    /// `detail` is what the desktop says of it, if anything.
    case failed
  }

  /// Why the compositor would not be inverting windows, if it is not.
  package enum Inverter: String, CaseIterable, Transferable {
    case unsupported, notBuilt, awaitsLogin, needsOpenGL, needsRebuild
  }

  package var inverter = Inverter.unsupported
  package var script = Script.unneeded
  package var detail = ""
  /// The key that each has, or could have. One for which none is free is left out.
  package var keys: [Shortcut: Chord] = [:]
  /// Those whose key works.
  package var bound: [Shortcut] = []
  /// Where duskd cannot bind a key: the place for it, which is empty if that is not known either.
  package var placeToEdit: String?
  package var linesToPaste: [String] = []

  package init() {}

  package mutating func transfer(_ wire: inout Wire) {
    inverter.transfer(&wire)
    script.transfer(&wire)
    detail.transfer(&wire)
    keys.transfer(&wire)
    bound.transfer(&wire)
    placeToEdit.transfer(&wire)
    linesToPaste.transfer(&wire)
  }
}
