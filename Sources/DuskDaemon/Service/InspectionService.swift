import DBus
import DuskBus
import Posix

/// Tells duskctl and the window what the public interface does not.
final class InspectionService {
  private let export: Subscription

  init(
    on connection: Connection, callers: Callers, census: AppCensus,
    status: @escaping () -> DaemonStatus
  ) {
    let interface = Interface(
      Endpoint.inspection.interface,
      methods: [
        .init("GetStatus", out: ["status": "a{sv}"]) { call, _ in
          callers.admitUnconfined(call) { call.reply(status().value) }
        },
        .init("DescribeRunningApps", out: ["apps": "aa{sv}"]) { call, _ in
          callers.admitUnconfined(call) { census.answer(call, withDetails: true) }
        },
      ])
    export = connection.export(interface, at: Endpoint.inspection.path)
  }
}
