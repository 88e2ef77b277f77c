// swift-tools-version: 6.1
import PackageDescription

let package = Package(
  name: "duskd",
  products: [
    .executable(name: "duskd", targets: ["duskd"]),
    .executable(name: "duskctl", targets: ["duskctl"]),
    .library(name: "Dusk", targets: ["Dusk"]),
  ],
  targets: [
    .systemLibrary(name: "CDBus", pkgConfig: "dbus-1", providers: [.apt(["libdbus-1-dev"])]),
    .target(name: "CLinux"),
    .target(name: "Posix", dependencies: ["CLinux"]),
    .target(name: "DBus", dependencies: ["CDBus", "CLinux", "Posix"]),
    .target(name: "DuskCore"),
    .target(name: "DuskFiles", dependencies: ["DuskCore", "Posix"]),
    .target(name: "DuskBus", dependencies: ["DBus", "DuskCore", "Posix"]),
    .target(name: "DuskDaemon", dependencies: ["DuskBus", "DuskFiles"]),
    .target(name: "DuskRelay", dependencies: ["DuskBus", "DuskFiles"]),
    .target(name: "DuskTray", dependencies: ["DuskBus", "DuskFiles"]),
    .target(name: "Dusk", dependencies: ["DuskBus", "DuskFiles"]),
    .executableTarget(name: "duskd", dependencies: ["DuskDaemon"]),
    .executableTarget(name: "duskctl", dependencies: ["DuskRelay", "DuskTray"]),

    .target(name: "Harness", dependencies: ["DuskBus"], path: "Tests/Harness"),
    .executableTarget(name: "bench", dependencies: ["Harness"], path: "Tests/Bench", exclude: ["baseline.c"]),
    .testTarget(name: "UnitTests", dependencies: ["Dusk", "DuskDaemon", "DuskRelay", "Harness"]),
    .testTarget(name: "EndToEndTests", dependencies: ["Dusk", "Harness", "duskctl", "duskd"]),
  ]
)

// libFuzzer brings the entry point, so this links only under `make fuzz`.
if Context.environment["DUSK_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(name: "fuzz", dependencies: ["DuskRelay"], path: "Tests/Fuzz", exclude: ["run"]))
}
