import DuskCore
import Posix
import Text
import XDG

/// The xdg-desktop-portal on this machine.
package struct PortalInstallation {
  package struct Version: Comparable, CustomStringConvertible, Sendable {
    package static let withConfiguration = Version(numbers: [1, 17, 0])
    package static let withOneBackend = Version(numbers: [1, 19, 0])
    package static let withUserFolder = Version(numbers: [1, 20, 1])

    let numbers: [Int]

    package var description: String { numbers.map(String.init).joined(separator: ".") }

    package static func < (left: Version, right: Version) -> Bool {
      left.numbers.lexicographicallyPrecedes(right.numbers)
    }
  }

  package static let busName = "org.freedesktop.portal.Desktop"

  package let version: Version
  /// The data folder that it was built for.
  let dataFolder: String

  package init(_ environment: Environment) throws(InputError) {
    let program = try Self.command(environment)[0]
    let output = try? Process.output(
      of: [program, "--version"], environment: environment, limit: .seconds(5))
    let numbers = output?.text.words.lazy.map { $0.parts(".").compactMap { Int($0) } }
    guard let numbers = numbers?.first(where: { $0.count >= 2 }) else {
      throw InputError("'\(program) --version' gave no version; reinstall xdg-desktop-portal")
    }
    version = Version(numbers: Array((numbers + [0]).prefix(3)))
    dataFolder = program.parentPath.parentPath + "/share"
  }

  /// Where the system may have the portal's D-Bus service file, the most important first.
  package static func servicePaths(_ folders: Folders) -> [String] {
    folders.systemData.map { Folders.activationPath(for: busName, in: $0) }
  }

  /// The command in the distribution's service file, if that can be run.
  package static func serviceCommand(_ environment: Environment) -> [String]? {
    let service = servicePaths(Folders(environment)).lazy.compactMap(KeyFile.init(path:)).first
    let command = ExecLine.split(service?["D-BUS Service", "Exec"] ?? "")
    return command.first.map(Files.isExecutable) == true ? command : nil
  }

  /// The distribution's own command for it.
  package static func command(_ environment: Environment) throws(InputError) -> [String] {
    if let command = serviceCommand(environment) { return command }
    let usualPaths = [
      environment.path(of: "xdg-desktop-portal") ?? "", "/usr/libexec/xdg-desktop-portal",
      "/usr/lib/xdg-desktop-portal",
    ]
    guard let path = usualPaths.first(where: Files.isExecutable) else {
      throw InputError("xdg-desktop-portal was not found; install it")
    }
    return [path]
  }
}
