import DBus
import DuskBus
import DuskCore
import Posix

/// Tells duskctl and the window what the public interface does not.
final class InspectionService {
  private let export: Subscription

  init(
    on connection: Connection, callers: Callers, apps: AppFinder, census: AppCensus,
    front: FrontService, desktop: DesktopDriver, layers: @escaping () -> Layers,
    status: @escaping () -> DaemonStatus
  ) {
    func method(
      _ name: MemberName, in arguments: Interface.Arguments = [:], out: Interface.Arguments,
      _ body: @escaping (Invocation, [Value]) -> Void
    ) -> Interface.Method {
      .init(name, in: arguments, out: out) { call, values in
        callers.admitUnconfined(call) { body(call, values) }
      }
    }
    let interface = Interface(
      Endpoint.inspection.interface,
      methods: [
        method("GetStatus", out: ["status": "a{sv}"]) { call, _ in
          front.expectAnswer()
          call.reply(status().value)
        },
        method("AwaitDesktop", out: ["status": "a{sv}"]) { call, _ in
          desktop.whenAtRest { call.reply(status().value) }
        },
        method("ReadRunNames", out: ["status": "a{sv}"]) { call, _ in
          front.readRunNames()
          call.reply(status().value)
        },
        method("DescribeRunningApps", out: ["apps": "aa{sv}"]) { call, _ in
          census.answer(call, withDetails: true)
        },
        method("DescribeApps", in: ["wanted": "as"], out: ["apps": "aa{sv}"]) { call, values in
          let wanted = values[0].elements.compactMap { try? AppID($0.string ?? "") }
          census.answer(call, withDetails: true, including: Set(wanted))
        },
        method("DescribeApp", in: ["app": "s"], out: ["apps": "aa{sv}"]) { call, values in
          let wanted = [try? AppID(values[0].string ?? "")].compactMap { $0 }
          census.answer(call, withDetails: true, including: Set(wanted), andOthers: false)
        },
        method("ListAliases", out: ["main_ids": "a{ss}"]) { call, _ in
          apps.checkEntries {
            let pairs = layers().aliases.mainIDs.map { ("\($0)", Value.string("\($1)")) }
            call.reply(.dictionary(of: "s", pairs))
          }
        },
      ])
    export = connection.export(interface, at: Endpoint.inspection.path)
  }
}
