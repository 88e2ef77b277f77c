import CGio
import Linux

extension String {
  /// Of an absolute path.
  var asFileURI: String {
    "file://" + (String(taking: g_uri_escape_string(rawCString, "/", 0)) ?? "")
  }

  /// Nil for any other kind of address. People also write one without escapes.
  var pathOfFileURI: String? {
    after(prefix: "file://").map { String(taking: g_uri_unescape_string($0.rawCString, nil)) ?? $0 }
  }

  /// Frees GLib's string.
  init?(taking text: UnsafeMutablePointer<CChar>?) {
    guard let text else { return nil }
    self.init(rawCString: text)
    g_free(text)
  }
}
