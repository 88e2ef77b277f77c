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

if Process.arguments.first == FrontProcess.argument {
  Log.start(program: "duskd-front")
  do {
    try Front(FrontLaunch(operands: Array(Process.arguments.dropFirst()))).run()
    exit(0)
  } catch {
    Log.error("\(error)")
    exit(1)
  }
}

var isVerbose = false
Log.start(program: "duskd")
for argument in Process.arguments {
  switch argument {
  case "-v", "--verbose":
    isVerbose = true
  case "-h", "--help":
    print(usage)
    exit(0)
  case "--version":
    print("duskd \(duskVersion)")
    exit(0)
  default:
    Log.error("unknown argument \(argument.quoted); see duskd --help")
    exit(2)
  }
}

Log.start(program: "duskd", verbose: isVerbose)
Process.prepareForLongLife()
do {
  exit(try DaemonProcess().run())
} catch {
  Log.error("\(error)")
  exit(1)
}
