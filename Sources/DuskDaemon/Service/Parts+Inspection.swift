import DBus
import DuskBus
import DuskCore
import Linux

extension Parts {
  /// Tells duskctl and the window what the public interface does not.
  var inspection: Interface {
    let callers = context.callers
    return Interface(
      Endpoint.inspection.interface,
      methods: [
        callers.unconfinedMethod("GetStatus", out: ["status": "a{sv}"]) { [self] call, _ in
          front.expectAnswer()
          call.reply(status.value)
        },
        callers.unconfinedMethod("AwaitDesktop", out: ["status": "a{sv}"]) { [self] call, _ in
          desktop.whenAtRest { [self] in call.reply(status.value) }
        },
        callers.unconfinedMethod("SetEnabled", in: ["enabled": "b"]) { [self] call, values in
          terminals.reconsider()
          inverter.reconsider()
          desktop.setEnabled(values[0].bool == true)
          desktop.whenAtRest { call.reply() }
        },
        callers.unconfinedMethod(
          "DescribeApps", in: ["wanted": "as", "and_others": "b"], out: ["apps": "aa{sv}"]
        ) { [self] call, values in
          let wanted = values[0].elements.compactMap { try? AppID($0.string ?? "") }
          census.answer(
            call, withDetails: true, including: Set(wanted), andOthers: values[1].bool == true)
        },
        .init("Invert", in: ["app_id": "s"], out: ["when": "s"], handler: service.invertByLook),
        callers.unconfinedMethod("ListInversions", out: ["inversions": "a{ss}"]) { [self] call, _ in
          let pairs = context.layers.overrides.inversions.map {
            ("\($0)", Value.string($1.rawValue))
          }
          call.reply(.dictionary(of: "s", pairs))
        },
        callers.unconfinedMethod("ListAliases", out: ["main_ids": "a{ss}"]) { [self] call, _ in
          context.apps.checkEntries { [self] in
            let pairs = context.layers.aliases.mainIDs.map { ("\($0)", Value.string("\($1)")) }
            call.reply(.dictionary(of: "s", pairs))
          }
        },
      ])
  }

  private var status: DaemonStatus {
    var status = DaemonStatus()
    status.reachesApps =
      front.isInUse || !front.isPortalRunning && FrontFiles(context.folders).isSetUp
    status.canInvert = context.layers.canInvert
    status.configurationFolder = context.folders.config
    scheduler.describe(in: &status)
    status.sync = desktop.standing
    status.syncFailure = desktop.failures.joined(separator: "; ")
    status.workerFailure = context.workers.failures.values.min() ?? ""
    status.hookFailures = reactions.failures.map { "\($0) \($1)" }.sorted()
    return status
  }
}
