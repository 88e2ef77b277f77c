import DuskCore
import DuskLaunch
import DuskRelay
import Posix
import Testing
import Text

@Suite struct LaunchPlanTests {
  let address = "DBUS_SESSION_BUS_ADDRESS"

  /// Without a mode, the plan must not ask for the state.
  func plan(
    _ route: LaunchPlan.Route, mode: Mode? = nil, forcesTheme: Bool = false,
    isRunning: Bool = false,
    variables: [String: String] = [:]
  ) -> LaunchPlan {
    let app = AppID(approximating: "app")
    return LaunchPlan(
      app: app, route: route, forcesTheme: forcesTheme, isAlreadyRunning: isRunning,
      environment: Environment(variables.merging([address: "real"]) { $1 })
    ) {
      #expect(mode != nil)
      var layers = Layers()
      layers.overrides.apply(.app(app, mode ?? .follow))
      return layers.state(of: app)
    }
  }

  @Test func aRelayChangesTheAddressOnly() {
    let plain = plan(.relay(address: "relay"))
    #expect(plain.variables == [address: "relay"] && plain.notices == [])
    #expect(plan(.relay(address: "relay"), isRunning: true).notices[0].contains("Quit it"))
  }

  @Test func withoutARouteTheRealBusStaysAndTheCauseIsNamed() {
    let failed = plan(.none(reason: "no room"), forcesTheme: true)
    #expect(failed.variables == [address: "real"])
    #expect(failed.notices == ["app will not obey its override: no room"])
  }

  @Test func aSandboxIsPinnedOnlyByAChoice() {
    #expect(plan(.sandbox, mode: .follow).variables == [address: "real"])
    #expect(
      plan(.sandbox, mode: .dark).variables == [
        address: "real", "ADW_DEBUG_COLOR_SCHEME": "prefer-dark", "GTK_THEME": "Adwaita:dark",
        "DUSK_FORMER_ADW_DEBUG_COLOR_SCHEME": "=", "DUSK_FORMER_GTK_THEME": "=",
      ])
    #expect(plan(.front(as: "app")).variables == [address: "real"])
    #expect(plan(.front(as: "a.B")).notices == ["a sandbox obeys the override of its own id, a.B"])
  }

  @Test(arguments: [["XDG_CURRENT_DESKTOP": "KDE"], ["QT_QPA_PLATFORMTHEME": "qt6ct"], [:]])
  func aForcedThemeReplacesNoPlatformTheme(variables: [String: String]) {
    let forced = plan(
      .relay(address: "relay"), mode: .dark, forcesTheme: true, variables: variables)
    #expect(
      forced.variables["QT_QPA_PLATFORMTHEME"] == (variables.isEmpty ? "xdgdesktopportal" : nil))
  }

  @Test func aForcedThemeIsFixedOnX11Only() {
    let relay = LaunchPlan.Route.relay(address: "relay")
    let wayland = plan(
      relay, forcesTheme: true, variables: ["WAYLAND_DISPLAY": "w", "GDK_DEBUG": "mine"])
    #expect(
      wayland.variables["GDK_DEBUG"] == "mine,portals" && wayland.variables["GTK_THEME"] == nil)
    let x11 = plan(relay, mode: .light, forcesTheme: true)
    #expect(x11.variables["GTK_THEME"] == "Adwaita" && x11.notices.count == 1)
  }

  @Test(arguments: [
    ("flatpak run --user app/a.B/x86_64", "/usr/bin/flatpak", "a.B"),
    ("a.B file", "/var/lib/flatpak/exports/bin/a.B", "a.B"),
    ("flatpak run --branch stable --talk-name a.C a.B --x", "/usr/bin/flatpak", "a.B"),
    ("snap run a.b", "/usr/bin/snap", "a_b"),
    ("code", "/snap/bin/code", "code_code"), ("flatpak list", "/usr/bin/flatpak", nil),
    ("cargo run", "/usr/bin/cargo", nil),
  ])
  func sandboxedCommands(line: String, path: String, id: String?) {
    #expect(SandboxedCommand.appID(of: line.words, path: path, target: path) == id)
  }
}
