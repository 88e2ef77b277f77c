// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "duskd",
  products: [
    .executable(name: "duskd", targets: ["duskd"]),
    .executable(name: "duskctl", targets: ["duskctl"]),
    .executable(name: "duskd-desktop", targets: ["duskd-desktop"]),
    .library(name: "Dusk", targets: ["Dusk"]),
  ],
  // From the bottom up: a target imports only earlier ones. Each names all that it
  // imports, since a change to an indirect dependency does not rebuild it.
  targets: [
    .systemLibrary(
      name: "CDBus", path: "Sources/C/CDBus", pkgConfig: "dbus-1",
      providers: [.apt(["libdbus-1-dev"])]),
    .systemLibrary(name: "CGio", path: "Sources/C/CGio", pkgConfig: "json-glib-1.0"),
    .systemLibrary(name: "CXcb", path: "Sources/C/CXcb", pkgConfig: "xcb-res"),
    .systemLibrary(name: "CWayland", path: "Sources/C/CWayland", pkgConfig: "wayland-client"),
    .target(name: "CLinux", path: "Sources/C/CLinux"),
    .target(name: "Linux", dependencies: ["CLinux"]),
    .target(name: "DBus", dependencies: ["CDBus", "CLinux", "Linux"]),

    // Shared.
    .target(name: "DuskCore", dependencies: ["Linux"]),
    .target(name: "DuskFiles", dependencies: ["DuskCore", "Linux"]),
    .target(name: "DuskBus", dependencies: ["DBus", "DuskCore", "Linux"]),
    .target(name: "DuskMigrations", dependencies: ["DuskBus", "DuskCore", "DuskFiles", "Linux"]),
    .target(
      name: "DuskApps", dependencies: ["DuskBus", "DuskCore", "Linux"],
      resources: [.embedInCode("Reach/known-apps.ini")]),
    .target(
      name: "DuskTerminals", dependencies: ["DBus", "DuskApps", "DuskBus", "DuskCore", "Linux"]),

    // Always on.
    .target(name: "DuskFront", dependencies: ["DBus", "DuskBus", "DuskCore", "Linux"]),
    .target(
      name: "DuskDaemon",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskFiles", "DuskMigrations",
        "DuskTerminals", "Linux",
      ]),
    .executableTarget(
      name: "duskd", dependencies: ["DuskBus", "DuskCore", "DuskDaemon", "DuskFront", "Linux"]),

    // On demand. None of these imports what is always on.
    .target(
      name: "DuskSetup",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskFiles", "DuskMigrations",
        "DuskTerminals", "Linux",
      ]),
    .executableTarget(
      name: "duskctl",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskFiles", "DuskMigrations",
        "DuskSetup", "Linux",
      ]),
    .target(
      name: "DuskDesktop",
      dependencies: [
        "CGio", "CWayland", "CXcb", "DBus", "DuskBus", "DuskCore", "DuskFiles", "DuskMigrations",
        "Linux",
      ]),
    .executableTarget(
      name: "duskd-desktop", dependencies: ["DuskBus", "DuskCore", "DuskDesktop", "Linux"]),
    .target(name: "Dusk", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "Linux"]),

    .target(
      name: "Harness",
      dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFront", "Linux"],
      path: "Tests/Harness"
    ),
    .executableTarget(
      name: "bench", dependencies: ["DBus", "DuskBus", "Harness", "Linux"],
      path: "Tests/Bench",
      exclude: ["baseline.c", "empty-window.c", "large-window.py"]),
    .testTarget(
      name: "UnitTests",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskDaemon", "DuskDesktop", "DuskFiles",
        "DuskFront", "DuskMigrations", "DuskSetup", "DuskTerminals", "Harness", "Linux",
      ]),
    .testTarget(
      name: "EndToEndTests",
      dependencies: [
        "DBus", "Dusk", "DuskBus", "DuskCore", "DuskDaemon", "DuskFiles", "Harness", "Linux",
        "duskctl", "duskd", "duskd-desktop",
      ]),
  ]
)

// Only on request, so that neither the daemon nor a user of the library needs GTK's headers.
if Context.environment["DUSK_SETTINGS"] != nil {
  package.targets += [
    .systemLibrary(
      name: "CAdwaita", path: "Sources/C/CAdwaita", pkgConfig: "libadwaita-1",
      providers: [.apt(["libadwaita-1-dev"])]),
    .systemLibrary(name: "CGioUnix", path: "Sources/C/CGioUnix", pkgConfig: "gio-unix-2.0"),
    .executableTarget(
      name: "duskd-settings",
      dependencies: [
        "CAdwaita", "CGioUnix", "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskDesktop",
        "DuskFiles", "DuskSetup", "Linux",
      ]),
  ]
}

// libFuzzer brings the entry point, so this links only under `make fuzz`.
if Context.environment["DUSK_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(
      name: "fuzz",
      dependencies: [
        "DBus", "DuskApps", "DuskBus", "DuskCore", "DuskDesktop", "DuskFiles", "DuskFront",
        "DuskMigrations", "DuskSetup", "DuskTerminals", "Linux",
      ],
      path: "Tests/Fuzz", exclude: ["run"]))
}
