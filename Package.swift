// swift-tools-version: 6.1
import PackageDescription

let package = Package(
  name: "duskd",
  products: [
    .executable(name: "duskd", targets: ["duskd"])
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
    .executableTarget(name: "duskd", dependencies: ["DuskDaemon"]),

    .target(name: "Harness", dependencies: ["DuskBus"], path: "Tests/Harness"),
    .testTarget(name: "UnitTests", dependencies: ["DuskDaemon", "Harness"]),
    .testTarget(name: "EndToEndTests", dependencies: ["Harness", "duskd"]),
  ]
)
