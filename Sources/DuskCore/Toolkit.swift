import Linux

/// What a process draws its windows with, as far as that bears on how it can be reached.
package enum Toolkit: Hashable, Sendable {
  case libadwaita
  case gtk4(minor: Int)
  case gtk3
  case qt
  /// Qt with KDE's colour schemes, which the app or its platform theme has brought.
  case kde

  package var gtkVersion: Int? {
    switch self {
    case .gtk3: 3
    case .gtk4, .libadwaita: 4
    case .qt, .kde: nil
    }
  }

  /// From the names of the libraries that it has loaded. Qt's platform theme may load GTK 3.
  package init?(libraries: [String]) {
    func has(_ prefix: String) -> Bool { libraries.contains { $0.hasPrefix(prefix) } }
    if has("libadwaita-1.") {
      self = .libadwaita
    } else if has("libQt5Gui.") || has("libQt6Gui.") {
      self = has("libKF5ConfigWidgets.") || has("libKF6ColorScheme.") ? .kde : .qt
    } else if let version = libraries.lazy.compactMap({ $0.after(prefix: "libgtk-4.so.1.") }).first
    {
      // GTK 4.18.6 is libgtk-4.so.1.1800.6.
      self = .gtk4(minor: (version.parts(".").first.flatMap { Int($0) } ?? 0) / 100)
    } else if has("libgtk-3.") {
      self = .gtk3
    } else {
      return nil
    }
  }
}
