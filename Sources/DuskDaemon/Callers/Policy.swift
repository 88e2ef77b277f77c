import DBus
import DuskCore
import Linux

extension Confinement {
  var reasonUnidentified: String? {
    switch self {
    case .host, .flatpak, .linyaps, .snap: nil
    case .hidden: "/proc hides its process"
    case .unknown(let reason): reason
    }
  }

  /// Nil if the caller may change the override of `app`. A nil app stands for the session's
  /// override, and for the list of all.
  func denial(for app: AppID?) -> BusError? {
    let id = app?.description ?? ""
    let own: String
    switch self {
    case .host:
      return nil
    case .flatpak(let name), .linyaps(let name):
      if app != nil, id == name { return nil }
      own = name.quoted
    case .snap(let name):
      // The portal's id for it, and those of its desktop entries.
      if id == "snap." + name || id.cut(at: "_")?.before == name { return nil }
      own = "\(("snap." + name).quoted) or \((name + "_*").quoted)"
    case .hidden, .unknown:
      return BusError(.accessDenied, "The caller cannot be identified: \(reasonUnidentified ?? "")")
    }
    return BusError(
      .accessDenied, "A sandboxed app may read schemes, and change its own override only: \(own)")
  }
}
