import DuskBus
import Linux
import Testing

@testable import DuskCore

@Suite struct WireTests {
  func sent<Value: Transferable>(_ value: Value) -> Value { Wire.value(in: Wire.bytes(of: value)) }

  @Test(arguments: ["", " a\tb ", "1\n2\r\n", #"\n\s\"#, "\0", String(bytes: [0x61, 0xff])])
  func anyTextArrivesAsItWas(text: String) {
    let value: [String: [String?]] = [text: [nil, text, ""], "b": []]
    #expect(sent(value) == value)
  }

  /// A field that `transfer` leaves out would keep its default, and so differ.
  @Test func everyFieldOfTheLooksArrives() {
    var looks = AppLooks()
    (looks.isPaintedByDesktop, looks.isGTKThemeRecoloured) = (true, true)
    (looks.isIconThemeRecoloured, looks.sidesWithoutContrast) = (true, [.light])
    (looks.gtkTheme, looks.iconTheme, looks.gtkThemeWithoutDarkVariant) = ("a", "b", "c")
    (looks.colors, looks.gtkThemes) = ([.dark: "d"], [.light: "e"])
    (looks.gtkPartners, looks.iconThemes) = ([.dark: "f"], [.dark: "g"])
    looks.replacements = [.dark: [.iconTheme: ["h": "i"]]]
    #expect(sent(looks) == looks)
  }

  @Test func everyFieldOfAJobAndItsOutcomeArrives() {
    var (order, report) = (SyncOrder(), DesktopSync.Outcome())
    order.job = .init(kind: .change, drives: true, side: .light, yieldsToFlip: true)
    (order.job.repeatsNews, order.desktop) = (true, .xfce)
    (report.system, report.news.flip) = (.light, .light)
    (report.news.hasUsersChanges, report.news.needsRepair) = (true, true)
    (report.isInCharge, report.mayHaveBeenMissed) = (true, true)
    (report.awaitsEchoes, report.switchesByItself) = (true, true)
    report.failures = ["a"]
    #expect(sent(order).job == order.job && sent(order).desktop == .xfce)
    #expect(sent(report) == report)
  }
}
