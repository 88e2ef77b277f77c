import DBus
import DuskBus
import DuskCore
import Linux

/// Finds out why an app is not following. It starts and changes nothing.
package enum Doctor {
  package static func examine(_ app: AppID?, in environment: Environment) -> [Finding] {
    let findings = Findings()
    let bus = BusExamination(findings, environment)
    if let app {
      if let bus {
        AppExamination(app: app, findings: findings, bus: bus.bus, environment: environment)
          .examine(state: bus.state(of: app))
      }
      return findings.all
    }
    if let bus {
      let places = SessionFolders(environment, bus: bus.bus)
      findings.fine("The session bus answers")
      bus.examineDaemon()
      PortalExamination(
        findings: findings, examination: bus, environment: environment, places: places
      )
      .examine()
      bus.examineTray()
      let setup = SetupExamination(findings: findings, bus: bus.bus, environment: environment)
      setup.examineAdapters(places)
      setup.examineLogin(places)
      setup.examineSyncAndHooks()
      AutomaticSwitching(on: bus.bus, environment: environment).examine(findings)
    }
    let files = FileExamination(findings, environment)
    files.examineVariables(of: bus?.managerEnvironment)
    let daemonsFolder = bus?.bus.daemonStatus?.configurationFolder
    files.examineConfiguration(
      inDaemons: daemonsFolder, isDaemonRunning: bus?.isRunning(Endpoint.appearance.name) == true)
    return findings.all
  }
}
