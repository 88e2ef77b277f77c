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

  package let version: Version
  /// The data folder that it was built for.
  let dataFolder: String

  package init(_ environment: Environment) throws(InputError) {
    let service = Folders(environment).activationFile(for: "org.freedesktop.portal.Desktop")
    let command = service.flatMap(KeyFile.init(path:))?["D-BUS Service", "Exec"] ?? ""
    let candidates =
      ExecLine.split(command).prefix(1) + [environment.path(of: "xdg-desktop-portal") ?? ""]
      + ["/usr/libexec/xdg-desktop-portal", "/usr/lib/xdg-desktop-portal"]
    guard let program = candidates.first(where: Files.isExecutable) else {
      throw InputError("xdg-desktop-portal was not found; install it")
    }
    let output = try? Process.output(
      of: [program, "--version"], environment: environment, limit: .seconds(5))
    let numbers = output?.text.words.lazy.map { $0.parts(".").compactMap { Int($0) } }
    guard let numbers = numbers?.first(where: { $0.count >= 2 }) else {
      throw InputError("'\(program) --version' gave no version; reinstall xdg-desktop-portal")
    }
    version = Version(numbers: Array((numbers + [0]).prefix(3)))
    dataFolder = program.parentPath.parentPath + "/share"
  }
}
