// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "duskd",
  products: [
    .executable(name: "duskd", targets: ["duskd"]),
    .executable(name: "duskctl", targets: ["duskctl"]),
    .library(name: "Dusk", targets: ["Dusk"]),
  ],
  // Each target names all that it imports: an indirect dependency's change does not rebuild it.
  targets: [
    .systemLibrary(name: "CDBus", pkgConfig: "dbus-1", providers: [.apt(["libdbus-1-dev"])]),
    .target(name: "CLinux"),
    .target(name: "Text"),
    .target(name: "Posix", dependencies: ["CLinux", "Text"]),
    .target(name: "DBus", dependencies: ["CDBus", "CLinux", "Posix", "Text"]),
    .target(name: "XDG", dependencies: ["Posix", "Text"]),
    .target(name: "BusProxy", dependencies: ["DBus", "Posix"]),
    .target(name: "DuskCore", dependencies: ["Text"]),
    .target(name: "DuskConfig", dependencies: ["DuskCore", "Posix", "Text", "XDG"]),
    .target(name: "DuskStore", dependencies: ["DuskCore", "Posix", "Text", "XDG"]),
    .target(name: "DuskLaunch", dependencies: ["DBus", "DuskCore", "Posix", "Text", "XDG"]),
    .target(
      name: "DuskApps",
      dependencies: ["DuskCore", "DuskDesktop", "DuskLaunch", "Posix", "Text", "XDG"],
      resources: [.embedInCode("Reach/known-apps.ini")]),
    .target(
      name: "DuskDesktop",
      dependencies: [
        "DBus", "DuskBus", "DuskCore", "DuskMigrations", "DuskStore", "Posix", "Text", "XDG",
      ]),
    .target(
      name: "DuskTerminals",
      dependencies: ["DBus", "DuskApps", "DuskBus", "DuskCore", "Posix", "Text", "XDG"]),
    .target(name: "DuskPortal", dependencies: ["DBus", "DuskBus", "Posix", "Text", "XDG"]),
    .target(name: "DuskCommandLine", dependencies: ["DBus", "DuskCore", "Text"]),
    .target(name: "DuskBus", dependencies: ["DBus", "DuskCore", "Posix", "Text", "XDG"]),
    .target(
      name: "DuskDaemon",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskConfig", "DuskCore", "DuskDesktop", "DuskLaunch",
        "DuskMigrations", "DuskPortal", "DuskStore", "DuskTerminals", "Posix", "Text", "XDG",
      ]),
    .target(
      name: "DuskMigrations",
      dependencies: ["DuskBus", "DuskCore", "DuskStore", "Posix", "Text", "XDG"]),
    .target(
      name: "DuskFront",
      dependencies: ["BusProxy", "DBus", "DuskBus", "DuskCore", "Posix", "Text", "XDG"]),
    .target(
      name: "DuskSetup",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskConfig", "DuskCore", "DuskDesktop", "DuskLaunch",
        "DuskMigrations", "DuskPortal", "DuskStore", "DuskTerminals", "Posix", "Text", "XDG",
      ]),
    .target(
      name: "DuskDoctor",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskConfig", "DuskCore", "DuskDesktop", "DuskLaunch",
        "DuskPortal", "DuskSetup", "Posix", "Text", "XDG",
      ]),
    .target(
      name: "DuskTray",
      dependencies: ["DBus", "DuskApps", "DuskBus", "DuskCore", "Posix", "Text", "XDG"]),
    .target(
      name: "Dusk", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskStore", "Posix", "XDG"]),
    .executableTarget(
      name: "duskd",
      dependencies: ["DuskCore", "DuskDaemon", "DuskFront", "Posix", "Text"]),
    .executableTarget(
      name: "duskctl",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCommandLine", "DuskConfig", "DuskCore", "DuskDesktop",
        "DuskDoctor", "DuskFront", "DuskLaunch", "DuskPortal", "DuskMigrations", "DuskSetup",
        "DuskStore", "DuskTray",
        "Posix",
        "Text", "XDG",
      ]),

    .target(
      name: "Harness",
      dependencies: ["BusProxy", "DBus", "DuskBus", "DuskCore", "Posix", "Text", "XDG"],
      path: "Tests/Harness"
    ),
    .executableTarget(
      name: "bench", dependencies: ["DBus", "DuskBus", "Harness", "Posix", "Text"],
      path: "Tests/Bench",
      exclude: ["baseline.c", "empty-window.c"]),
    .testTarget(
      name: "UnitTests",
      dependencies: [
        "BusProxy", "DBus", "DuskApps", "DuskBus", "DuskConfig", "DuskCore", "DuskDaemon",
        "DuskDesktop", "DuskFront", "DuskLaunch", "DuskMigrations", "DuskStore", "DuskTerminals",
        "Harness", "Posix",
        "Text", "XDG",
      ]),
    .testTarget(
      name: "EndToEndTests",
      dependencies: [
        "DBus", "Dusk", "DuskBus", "DuskConfig", "DuskCore", "DuskDaemon", "Harness", "Posix",
        "Text", "XDG", "duskctl", "duskd",
      ]),
  ]
)

// Only on request, so that neither the daemon nor a user of the library needs GTK's headers.
if Context.environment["DUSK_SETTINGS"] != nil {
  package.targets += [
    .systemLibrary(
      name: "CAdwaita", pkgConfig: "libadwaita-1", providers: [.apt(["libadwaita-1-dev"])]),
    .systemLibrary(name: "CGioUnix", pkgConfig: "gio-unix-2.0"),
    .executableTarget(
      name: "duskd-settings",
      dependencies: [
        "CAdwaita", "CGioUnix", "DBus", "DuskBus", "DuskConfig", "DuskCore", "DuskDesktop",
        "DuskLaunch", "Posix", "Text", "XDG",
      ]),
  ]
}

// libFuzzer brings the entry point, so this links only under `make fuzz`.
if Context.environment["DUSK_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(
      name: "fuzz",
      dependencies: [
        "BusProxy", "DBus", "DuskApps", "DuskBus", "DuskCommandLine", "DuskConfig", "DuskCore",
        "DuskDesktop", "DuskFront", "DuskLaunch", "DuskPortal", "DuskMigrations", "DuskSetup",
        "DuskStore", "DuskTerminals", "Posix", "Text", "XDG",
      ],
      path: "Tests/Fuzz", exclude: ["run"]))
}
