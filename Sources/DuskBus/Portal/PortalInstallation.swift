import DBus
import Linux

/// The xdg-desktop-portal on this machine.
package enum PortalInstallation {
  package static func version(_ environment: Environment) -> String? {
    guard let program = try? command(environment)[0] else { return nil }
    let output = try? Process.output(
      of: [program, "--version"], environment: environment, limit: .seconds(5))
    return output?.text.words.first { $0.parts(".").compactMap { Int($0) }.count >= 2 }
  }

  /// Where the system may have the portal's D-Bus service file, the most important first.
  package static func servicePaths(_ folders: Folders) -> [String] {
    folders.systemData.map { Folders.activationPath(for: Endpoint.portal.name.description, in: $0) }
  }

  /// The command in the distribution's service file, if that can be run.
  package static func serviceCommand(_ environment: Environment) -> [String]? {
    let service = servicePaths(environment.folders).lazy.compactMap(KeyFile.init(path:)).first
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
