import Linux

/// The scheme in which the compositor inverts an app's windows.
package enum Inversion: String, CaseIterable, Sendable {
  case never, dark, light

  package init(_ scheme: Scheme) { self = scheme == .dark ? .dark : .light }

  package init(parsing text: String) throws(InputError) {
    guard let inversion = Self(rawValue: text.trimmed.asciiLowercased) else {
      throw InputError("\(text.quoted) is not an inversion; use dark, light or never")
    }
    self = inversion
  }

  package var scheme: Scheme? { Scheme(rawValue: rawValue) }
}
