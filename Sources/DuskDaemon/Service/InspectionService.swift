import DBus
import DuskBus
import DuskCore
import Linux

/// Tells duskctl and the window what the public interface does not.
final class InspectionService {

  init(
    on connection: Connection, callers: Callers, apps: AppFinder, census: AppCensus,
    front: FrontService, desktop: DesktopDriver, layers: @escaping () -> Layers,
    status: @escaping () -> DaemonStatus
  ) {
    let interface = Interface(
      Endpoint.inspection.interface,
      methods: [
        callers.unconfinedMethod("GetStatus", out: ["status": "a{sv}"]) { call, _ in
          front.expectAnswer()
          call.reply(status().value)
        },
        callers.unconfinedMethod("AwaitDesktop", out: ["status": "a{sv}"]) { call, _ in
          desktop.whenAtRest { call.reply(status().value) }
        },
        callers.unconfinedMethod(
          "DescribeApps", in: ["wanted": "as", "and_others": "b"], out: ["apps": "aa{sv}"]
        ) { call, values in
          let wanted = values[0].elements.compactMap { try? AppID($0.string ?? "") }
          census.answer(
            call, withDetails: true, including: Set(wanted), andOthers: values[1].bool == true)
        },
        callers.unconfinedMethod("ListAliases", out: ["main_ids": "a{ss}"]) { call, _ in
          apps.checkEntries {
            let pairs = layers().aliases.mainIDs.map { ("\($0)", Value.string("\($1)")) }
            call.reply(.dictionary(of: "s", pairs))
          }
        },
      ])
    connection.export(interface, at: Endpoint.inspection.path)
  }
}
