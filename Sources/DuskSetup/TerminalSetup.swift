import DuskCore
import DuskFiles
import DuskTerminals
import Linux

/// Overrides outlast `disable`, so it writes a marker that has the daemon leave terminals alone.
struct TerminalSetup {
  let environment: Environment
  private var folders: Folders { environment.folders }

  func turnOn(with files: UserFiles) throws { try files.withdraw(TerminalState.offMarker(folders)) }

  func turnOff(with files: UserFiles) throws {
    var layers = Layers()
    layers.overrides = OverridesFile(folders).peek() ?? layers.overrides
    guard !TerminalWishes(layers, ConfigurationReport(folders).configuration.terminals).isEmpty
    else { return }
    try files.create(
      TerminalState.offMarker(folders), "# Terminals are left alone until: duskctl enable\n")
  }

  /// Resets the terminals that the daemon has not, as when none runs.
  func giveColorsBack() throws {
    guard try !TerminalSweep.resetAll(in: environment) else { return }
    throw InputError(
      "a terminal still has duskd's colours, since its output is stopped or never pauses; press Ctrl+Q "
        + "in it, and run this again")
  }
}
