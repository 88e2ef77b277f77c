import DBus
import DuskCore
import DuskDaemon
import Testing

@Suite struct BackendRoleTests {
  let first: BusName = ":1.1"
  let second: BusName = ":1.2"

  @Test func aPortalThatDoesNotAskUsIsBelieved() {
    var role = BackendRole.unused(portal: nil)
    #expect(role.handle(.portalChanged(first)) == nil)
    #expect(role.handle(.askedForScheme(by: second)) == nil)
    #expect(role.handle(.portalGave(.dark)) == .believe(.dark))
    #expect(role.handle(.desktopGave(.light)) == nil)
    #expect(role.handle(.portalSignalled(.uint32(1))) == nil && !role.isInUse)
  }

  @Test func aPortalThatAsksUsOnlyEchoes() {
    var role = BackendRole.unused(portal: first)
    #expect(role.handle(.askedForScheme(by: first)) == .beginServing)
    #expect(role.handle(.askedForScheme(by: first)) == nil && role.isInUse)
    #expect(role.handle(.portalGave(.dark)) == nil)
    #expect(role.handle(.desktopGave(.light)) == .believe(.light))
    #expect(role.handle(.portalSignalled(.uint32(1))) == .checkSignal(.uint32(1)))
  }

  @Test(arguments: [true, false]) func theRoleLastsUntilTheNextPortalShowsItsOwn(asksUs: Bool) {
    var role = BackendRole.serving(portal: first)
    #expect(role.handle(.portalChanged(nil)) == nil)
    #expect(role.handle(.portalGave(nil)) == .believe(nil))
    #expect(role.handle(.portalChanged(second)) == nil && role.isInUse)
    #expect(role.handle(.desktopGave(.dark)) == .believe(.dark))
    if asksUs { #expect(role.handle(.askedForScheme(by: second)) == .beginServing) }
    #expect(role.handle(.portalGave(.light)) == (asksUs ? nil : .believe(.light)))
    #expect(role == (asksUs ? .serving(portal: second) : .unused(portal: second)))
  }
}
