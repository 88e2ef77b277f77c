// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Examples",
  // In your own package: .package(url: "<the repository's URL>", branch: "main")
  dependencies: [.package(name: "duskd", path: "../../..")],
  targets: [
    .executableTarget(name: "Editor", dependencies: [.product(name: "Dusk", package: "duskd")]),
    .systemLibrary(name: "CGLib", pkgConfig: "glib-2.0"),
    .executableTarget(
      name: "GLibEditor", dependencies: ["CGLib", .product(name: "Dusk", package: "duskd")]),
  ]
)
