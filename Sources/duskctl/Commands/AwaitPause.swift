import DuskDesktop
import Linux

extension Command {
  /// The daemon runs this, so that it needs no connection to the display itself.
  static let awaitPause = Command(
    name: "__await-pause", summary: nil, operands: [Operand(name: "SECONDS")]
  ) { arguments in
    guard let seconds = Double(arguments.operands[0]), (0...86_400).contains(seconds) else {
      throw UsageError("\(arguments.operands[0].quoted) is no number of seconds")
    }
    let session = DesktopSession(.current, isService: true)
    let waitForPause = try Desktops.running(in: session).pauseWaiter(in: session)
    try waitForPause(.seconds(seconds))
  }
}
