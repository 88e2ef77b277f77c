import DBus
import DuskBus
import DuskCore
import Posix

/// Finds out why an app is not following. It starts and changes nothing.
package enum Doctor {
  package static func examine(_ app: AppID?, in environment: Environment) -> [Finding] {
    let findings = Findings()
    let bus = BusExamination(findings, environment)
    bus?.examineDaemon()
    bus?.examinePortal()
    let files = FileExamination(findings, environment)
    files.examineVariables(of: bus?.managerEnvironment)
    files.examineConfiguration(isDaemonRunning: bus?.isRunning(Endpoint.appearance.name) == true)
    files.examineWrappers()
    if let app {
      files.examine(app, state: bus?.state(of: app))
      bus?.examineRunningCopy(of: app)
    }
    return findings.all
  }
}
