import Linux

/// A key with its modifiers, such as Super+Ctrl+D.
package struct Chord: Hashable, LosslessStringConvertible, Transferable {
  package enum Modifier: String, CaseIterable, Sendable {
    case `super` = "Super"
    case ctrl = "Ctrl"
    case alt = "Alt"
    case shift = "Shift"

    /// As people, GTK, Qt, sway, labwc and niri call it.
    fileprivate var names: [String] {
      switch self {
      case .super: ["super", "meta", "win", "windows", "logo", "mod4", "mod", "w"]
      case .ctrl: ["ctrl", "control", "primary", "ctl", "c"]
      case .alt: ["alt", "mod1", "a"]
      case .shift: ["shift", "s"]
      }
    }
  }

  /// In the order of their cases.
  package private(set) var modifiers: [Modifier] = []
  /// With a capital, as `D`, `F9` or `Space`.
  package private(set) var key = ""

  package init() {}

  package init(_ key: String, with modifiers: [Modifier]) {
    self.key = key.asciiLowercased.capitalizingFirst
    self.modifiers = Modifier.allCases.filter(modifiers.contains)
  }

  /// In any desktop's spelling: `<Primary><Super>d`, `Mod4+Ctrl+d`, `W-C-d`.
  package init?(_ text: String) {
    let words = text.asciiLowercased.escaping(["<": " ", ">": " ", "+": " ", "-": " "]).words
    let modifiers = words.dropLast().compactMap { word in
      Modifier.allCases.first { $0.names.contains(word) }
    }
    guard let key = words.last, modifiers.count == words.count - 1 else { return nil }
    self.init(key, with: modifiers)
  }

  package var description: String { (modifiers.map(\.rawValue) + [key]).joined(separator: "+") }

  /// 9, for F9.
  package var functionNumber: Int? {
    (1...24).first { key == "F\($0)" }
  }

  /// What the key stands for in ASCII. A letter is a capital.
  package var character: UInt8? {
    key == "Space" ? UInt8(ascii: " ") : key.utf8.count == 1 ? key.utf8.first : nil
  }

  /// Whether every desktop can bind it, under any layout, without taking it from typing. What Shift
  /// makes of a digit depends on the layout.
  package var isPortable: Bool {
    guard functionNumber == nil else { return true }
    guard let character, modifiers.contains(where: { $0 != .shift }) else { return false }
    return key == "Space" || character.isLetter || character.isDigit && !modifiers.contains(.shift)
  }

  /// The key's name in X11 and xkb.
  package var keysym: String { functionNumber == nil ? key.asciiLowercased : key }

  /// As GTK writes it.
  package var accelerator: String { accelerator(withSuperAs: "Super") }

  package func accelerator(withSuperAs name: String) -> String {
    names([.super: name, .ctrl: "Primary"]).map { "<\($0)>" }.joined() + keysym
  }

  /// Those of its modifiers, for a desktop that has others for some.
  package func names(_ others: [Modifier: String]) -> [String] {
    modifiers.map { others[$0] ?? $0.rawValue }
  }
}
