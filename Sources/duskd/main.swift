import DuskBus
import DuskCore
import DuskDaemon
import DuskFront
import Glibc
import Linux

let usage = """
  Usage: duskd [--verbose]

  Light and dark mode, app by app. Combines the desktop's color scheme with your
  overrides, and publishes the result on the session bus as local.duskd.Appearance1.

    -v, --verbose  Log every change
    -h, --help     Print this help
        --version  Print the version

  systemd normally starts it: systemctl --user enable --now duskd
  """

do {
  if Process.arguments.first == FrontProcess.argument {
    Log.start(program: "duskd-front")
    try Front(FrontLaunch(operands: Array(Process.arguments.dropFirst()))).run()
    exit(0)
  }
  Log.start(
    program: "duskd", verbose: Process.arguments.contains(where: ["-v", "--verbose"].contains))
  for argument in Process.arguments where argument != "-v" && argument != "--verbose" {
    guard ["-h", "--help", "--version"].contains(argument) else {
      Log.error("unknown argument \(argument.quoted); see duskd --help")
      exit(2)
    }
    print(argument == "--version" ? "duskd \(duskVersion)" : usage)
    exit(0)
  }
  Process.prepareForLongLife()
  exit(try DaemonProcess().run())
} catch {
  Log.error("\(error)")
  exit(1)
}
