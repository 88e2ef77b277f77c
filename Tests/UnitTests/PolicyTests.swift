import DBus
import DuskCore
import Linux
import Testing

@testable import DuskDaemon

@Suite struct PolicyTests {
  /// The empty id stands for the session.
  static let subjects = ["", "a.Own", "a.Own.Sub", "snap.box", "box_app", "boxer_app", "box"]

  @Test(arguments: [
    (Confinement.host, subjects), (.flatpak("a.Own"), ["a.Own"]), (.flatpak(""), []),
    (.linyaps("a.Own"), ["a.Own"]),
    (.snap("box"), ["snap.box", "box_app"]), (.hidden, []), (.unknown(reason: "gone"), []),
  ])
  func whoMayChangeWhat(caller: Confinement, allowed: [String]) {
    let denials = Self.subjects.map { caller.denial(for: try? AppID($0)) }
    #expect(zip(Self.subjects, denials).filter { $1 == nil }.map(\.0) == allowed)
    let names = denials.compactMap { $0?.name }
    #expect(names == Array(repeating: .accessDenied, count: Self.subjects.count - allowed.count))
  }
}
