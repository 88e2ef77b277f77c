import DBus
import DuskBus
import DuskCore
import Posix

/// Finds out why an app is not following. It starts and changes nothing.
package enum Doctor {
  package static func examine(_ app: AppID?, in environment: Environment) -> [Finding] {
    let findings = Findings()
    let bus = BusExamination(findings, environment)
    let files = FileExamination(findings, environment)
    if let app {
      if let bus {
        AppExamination(app: app, findings: findings, bus: bus.bus, environment: environment)
          .examine(state: bus.state(of: app))
      }
      files.examineWrappers(of: app)
      return findings.all
    }
    if let bus {
      findings.fine("The session bus answers")
      bus.examineDaemon()
      bus.examinePortal()
      bus.examineTray()
      let setup = SetupExamination(findings: findings, bus: bus.bus, environment: environment)
      setup.examineAdapters()
      setup.examineSyncAndHooks()
    }
    files.examineVariables(of: bus?.managerEnvironment)
    files.examineConfiguration(isDaemonRunning: bus?.isRunning(Endpoint.appearance.name) == true)
    files.examineWrappers(of: nil)
    return findings.all
  }
}
