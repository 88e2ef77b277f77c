extension Environment {
  package var folders: Folders { Folders(self) }

  /// False for a login on a tty or over ssh.
  package var hasDesktop: Bool { self["DISPLAY"] != nil || self["WAYLAND_DISPLAY"] != nil }

  /// The lowercase names in XDG_CURRENT_DESKTOP, the most specific first.
  package var desktops: [String] { list("XDG_CURRENT_DESKTOP").map(\.asciiLowercased) }

  /// What may stand in the brackets of a desktop entry's `Name[…]`, the most wanted first.
  package var languages: [String] {
    let locales = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"].map(list).first { !$0.isEmpty }
    return (locales ?? []).flatMap { locale in
      let modifier = locale.cut(at: "@").map { "@" + $0.after } ?? ""
      let withCountry = String(locale.prefix { $0 != "." && $0 != "@" })
      let language = String(withCountry.prefix { $0 != "_" })
      return [withCountry + modifier, withCountry, language + modifier, language]
    }
  }
}
