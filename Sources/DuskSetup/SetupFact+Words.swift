import DuskBus
import DuskCore
import DuskFiles
import Linux

extension SetupFact {
  /// What is so, and what to do about it, if anything.
  package var words: (text: String, remedy: String?) {
    let enable = translated("run: duskctl enable")
    switch self {
    case .notEnabled:
      return (translated("duskd is not enabled"), enable)
    case .noSessionBus:
      return (translated("there is no session bus, so this waits for the next login"), nil)
    case .syncOutlastsDisable:
      return (
        translated("duskd.conf says sync = true, which holds again from the daemon's next start"),
        nil
      )
    case .failed(let error):
      return (error, nil)
    case .needsEdit(let edit):
      return (edit.description, translated("add its lines yourself"))
    case .lacking(let path):
      return (translated("{file} lacks what duskd needs in it", ["file": path]), enable)
    case .leftBehind(let path, let line):
      let values = ["file": path, "number": "\(line)"]
      return (
        translated("duskd is still in {file}, from line {number}", values),
        translated("take it out by hand")
      )

    case .adapterLoads(let toolkit):
      return (translated("{toolkit} apps load duskd's adapter", ["toolkit": toolkit]), nil)
    case .adapterNotBuilt(let toolkit):
      return (
        translated(
          "this duskd was built without its adapter for {toolkit}, so such apps will not change",
          ["toolkit": toolkit]),
        translated("'make' says what it needs")
      )
    case .adaptersAwaitLogin:
      return (
        translated("Qt and plain GTK apps obey from your next login"),
        translated("if they still do not, start your desktop after: eval \"$(duskctl env)\"")
      )
    case .variableReplaced(let line):
      let values = ["number": "\(line.number)", "file": line.path, "variable": line.variable]
      return (
        translated(
          "line {number} of {file} replaces {variable}, so duskd's adapter is not loaded", values),
        translated("keep ${variable} in the new value, and log in again", values)
      )
    case .loginLacks(let variable, let starter):
      let values = ["variable": variable, "program": starter]
      return (
        translated("a new login by {program} does not get duskd's adapter in {variable}", values),
        translated(
          "run 'duskctl enable'; if that is not enough, end your profile with: eval \"$(duskctl env)\""
        )
      )
    case .unknownShell(let shell, _):
      return (
        translated("duskd does not know the profile of {shell}", ["shell": shell.quoted]),
        translated("have it add these to its variables")
      )

    case .autostartOff(let path):
      return (
        translated("{file} is turned off, so duskd does not start at login", ["file": path]),
        translated("turn duskd on among your desktop's startup apps")
      )
    case .unitOff(let unit):
      return (
        translated("{unit} is off, so duskd does not start at login", ["unit": unit]),
        translated("run: systemctl --user unmask {unit}; duskctl enable", ["unit": unit])
      )
    case .needsStartByCompositor:
      return (
        translated("without systemd, duskd starts with the first app that asks"),
        translated("for the schedule from the login on, have the compositor run: duskctl status")
      )

    case .restartedPortal:
      return (translated("restarted the portal"), nil)
    case .frontInUse:
      return (translated("duskd is in front of the portal, so apps obey their overrides"), nil)
    case .frontStandsDown:
      return (
        translated("the portal is set up for duskd, but its front is not in use"),
        translated("run 'duskctl enable'; the portal's log says why")
      )
    case .frontAwaitsDesktop:
      return (translated("this takes effect when a desktop starts"), nil)
    case .frontLeavesAtLogin:
      return (translated("duskd leaves the portal at the next login"), nil)
    case .portalLeftAlone(nil):
      return (translated("this takes effect at the next login, or with: duskctl enable"), nil)
    case .portalLeftAlone(let use?):
      return (
        use == .screenShare
          ? translated("a screen is being shared, so the portal was left alone")
          : translated("an app is using the portal, as for a Save dialog, so it was left alone"),
        translated(
          "apps obey from the next login, or run this again afterwards; to end that now: duskctl enable --restart"
        )
      )
    case .portalLacksFront(let remedy):
      return (
        translated("the portal is set up for duskd, but was started without it"), remedy ?? enable
      )

    case .keysNeedDesktop:
      return (
        translated("the keys can be bound only in a desktop"),
        translated("run 'duskctl enable' there too")
      )
    case .scriptNotInstalled:
      return (
        translated("duskd's script for this desktop is not installed, so there are no keys"),
        translated("install duskd again")
      )
    case .scriptOff:
      return (translated("duskd's keys and windows' menu are turned off in this desktop"), enable)
    case .extensionsOff:
      return (
        translated("extensions are off in GNOME, so there are no keys and no windows' menu"),
        translated("turn them on in the Extensions app")
      )
    case .scriptAwaitsLogin(let keys):
      let text = translated("the keys and the windows' menu come with your next login")
      let uses = Shortcut.allCases.compactMap { shortcut in
        keys[shortcut].map { Self.key(shortcut, $0) }
      }
      return (text, uses.isEmpty ? nil : uses.map(\.words.text).joined(separator: ", "))
    case .scriptUnfit(let desktop, let version):
      return (
        translated(
          "the keys and the windows' menu need GNOME 45 to 51 or Plasma 6, and this is {desktop} {version}",
          ["desktop": desktop, "version": version]),
        Self.byHand([:])
      )
    case .scriptFailed(let desktop, let detail):
      let text = translated(
        "{desktop} could not run duskd's keys and windows' menu", ["desktop": desktop])
      return (
        text + (detail.isEmpty ? "" : ": " + detail.printable),
        translated("run 'duskctl enable' and log in again; 'journalctl --user' says why")
      )
    case .darkman:
      return (
        translated("darkman switches at sunset too"),
        translated("to have duskd take over from it, run these")
      )
    case .cannotInvert(let reason):
      return Self.words(for: reason)
    case .key(let shortcut, let key):
      let values = ["key": key.description]
      return (
        shortcut == .app
          ? translated("{key} flips the focused app", values)
          : translated("{key} flips the session", values), nil
      )
    case .noFreeKey(let shortcut, let keys):
      let values = [
        "name": shortcut.rawValue, "keys": keys.map(\.description).joined(separator: ", "),
      ]
      return (
        translated("the {name} has no key, since something else uses {keys}", values),
        translated("set {name} under [keys] in duskd.conf to another key, or to none", values)
      )
    case .keyNotBound(let shortcut, let key):
      let values = ["name": shortcut.rawValue, "key": key.description]
      return (
        translated("the desktop has not given {key} to duskd", values),
        translated(
          "run 'duskctl enable', or set {name} under [keys] in duskd.conf to another key", values)
      )
    case .keysByHand(let keys, let place, let lines):
      return (
        translated("duskd cannot bind its keys on this desktop"),
        lines.isEmpty
          ? Self.byHand(keys)
          : translated(
            "put these lines in {file} and reload it, or log in again if that file is new",
            ["file": place])
      )
    }
  }

  /// What the user has to paste, as it is to be pasted.
  package var linesToPaste: [String] {
    switch self {
    case .needsEdit(let edit):
      let heading = translated("At the top of {file}:", ["file": edit.path.printable])
      return ["# " + heading] + edit.lines.parts("\n")
    case .unknownShell(_, let lines), .keysByHand(_, _, let lines), .darkman(let lines):
      return lines
    default: return []
    }
  }

  /// Both in one sentence.
  package var sentence: String { words.text + (words.remedy.map { "; " + $0 } ?? "") }

  private static func byHand(_ keys: [Shortcut: Chord]) -> String {
    let commands = Shortcut.allCases.filter { keys.isEmpty || keys[$0] != nil }.map { shortcut in
      "'\(shortcut.command())'" + (keys[shortcut].map { " (\($0))" } ?? "")
    }
    return translated(
      "in its own settings, give keys to: {commands}",
      ["commands": commands.joined(separator: ", ")])
  }

  private static func words(for reason: Controls.Inverter) -> (text: String, remedy: String?) {
    let build = translated(
      "build duskd with KWin's headers (kwin-dev), install it, and log in again")
    return switch reason {
    case .unsupported:
      (
        translated("this desktop cannot invert a window, as GNOME and Plasma 6 can"),
        translated("look in the app's preferences for a theme")
      )
    case .awaitsLogin:
      (
        translated("the desktop does not invert windows for duskd yet"),
        translated("run 'duskctl enable', and log in again")
      )
    case .needsOpenGL:
      (
        translated("KWin inverts windows only while it draws with OpenGL"),
        translated("turn compositing on, or install your graphics driver")
      )
    case .notBuilt:
      (translated("duskd was built without its effect for KWin, so no window is inverted"), build)
    case .needsRebuild:
      (
        translated(
          "duskd's effect is turned off, or was built for another KWin, so no window is inverted"),
        build
      )
    }
  }
}
