import CLinux

private let domain = "duskd"

/// Opened at the first translation. `setlocale` would have to run before any thread does.
nonisolated(unsafe) private let messagesLocale: locale_t? = {
  bindtextdomain(domain, (Process.executable.parentPath.parentPath + "/share/locale").rawCString)
  bind_textdomain_codeset(domain, "UTF-8")
  return linux_messages_locale()
}()

/// `text` in the user's language, with each `{name}` filled in. For `make template` to find it, it is
/// one literal, and the call is not inside another string.
package func translated(_ text: String, _ values: [String: String] = [:]) -> String {
  let former = uselocale(messagesLocale)
  defer { uselocale(former) }
  return text.withCString { String(cString: dgettext(domain, $0)) }.filling(values)
}
