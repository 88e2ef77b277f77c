// swift-tools-version: 6.1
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
    .target(name: "Posix", dependencies: ["CLinux"]),
    .target(name: "DBus", dependencies: ["CDBus", "CLinux", "Posix"]),
    .target(name: "DuskCore"),
    .target(name: "DuskCommandLine", dependencies: ["DuskCore"]),
    .target(name: "DuskFiles", dependencies: ["DuskCore", "Posix"]),
    .target(name: "DuskBus", dependencies: ["DBus", "DuskCore", "Posix"]),
    .target(
      name: "DuskDaemon", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "Posix"]),
    .target(
      name: "DuskRelay", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "Posix"]),
    .target(name: "DuskTray", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "Posix"]),
    .target(name: "Dusk", dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "Posix"]),
    .executableTarget(name: "duskd", dependencies: ["DuskCore", "DuskDaemon", "Posix"]),
    .executableTarget(
      name: "duskctl",
      dependencies: [
        "DBus", "DuskBus", "DuskCommandLine", "DuskCore", "DuskFiles", "DuskRelay", "DuskTray",
        "Posix",
      ]),

    .target(
      name: "Harness", dependencies: ["DBus", "DuskBus", "DuskCore", "Posix"], path: "Tests/Harness"
    ),
    .executableTarget(
      name: "bench", dependencies: ["DBus", "DuskBus", "Harness", "Posix"], path: "Tests/Bench",
      exclude: ["baseline.c"]),
    .testTarget(
      name: "UnitTests",
      dependencies: ["DBus", "DuskBus", "DuskCore", "DuskFiles", "DuskRelay", "Harness", "Posix"]),
    .testTarget(
      name: "EndToEndTests",
      dependencies: [
        "DBus", "Dusk", "DuskBus", "DuskCore", "DuskFiles", "Harness", "Posix", "duskctl", "duskd",
      ]),
  ]
)

// libFuzzer brings the entry point, so this links only under `make fuzz`.
if Context.environment["DUSK_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(
      name: "fuzz",
      dependencies: [
        "DBus", "DuskBus", "DuskCommandLine", "DuskCore", "DuskFiles", "DuskRelay", "Posix",
      ],
      path: "Tests/Fuzz", exclude: ["run"]))
}
