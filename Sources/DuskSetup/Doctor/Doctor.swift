import DBus
import DuskBus
import DuskCore
import Linux

/// Finds out why an app is not following. It starts no service, and runs only the user's profile.
package enum Doctor {
  package static func examine(_ app: AppID?, in environment: Environment) -> [Finding] {
    let findings = Findings()
    let session = BusExamination(findings, environment)
    if let app {
      session?.examine(app)
      return findings.all
    }
    if let session {
      let setup = Setup(in: environment)
      findings.fine("The session bus answers")
      session.examineDaemon(isEnabled: setup.isEnabled)
      session.examinePortal(isSetUp: setup.isEnabled || FrontStep(setup: setup).hasFiles)
      setup.check().forEach(findings.add)
      session.examineTray()
      session.examineSyncAndHooks()
      AutomaticSwitching(on: session.bus, environment: environment).examine(findings)
    }
    let files = FileExamination(findings: findings, environment: environment)
    files.examineVariables(of: session?.bus.managerEnvironment)
    files.examineConfiguration(
      inDaemons: session?.bus.daemonStatus?.configurationFolder,
      isDaemonRunning: session?.isRunning(Endpoint.appearance.name) == true)
    return findings.all
  }
}
