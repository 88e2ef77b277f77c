import DBus
import DuskBus
import DuskCommandLine
import DuskCore

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Find out why an app is not following, and what to do",
    details: "It starts and changes nothing. The exit status is 1 if it finds a fault.",
    options: [
      .app(help: "Examine this app too")
    ],
    examples: ["duskctl doctor", "duskctl doctor --app firefox-esr"]
  ) { arguments in
    let app = try arguments.app()
    let findings = Findings()
    let bus = BusExamination(findings)
    bus?.examineDaemon()
    bus?.examinePortal()
    let files = FileExamination(findings)
    files.examineVariables(of: bus?.managerEnvironment)
    files.examineConfiguration(isDaemonRunning: bus?.isRunning(Endpoint.appearance.name) == true)
    files.examineWrappers()
    if let app {
      files.examine(app, state: bus?.state(of: app))
      bus?.examineRunningCopy(of: app)
    }
    if findings.hasFault { throw Exit(status: 1) }
  }
}
