import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

/// Serves the keys and the windows' menu of the desktops' scripts.
final class WindowService {
  private static let commandLimit = 16

  private let connection: Connection
  private let environment: Environment
  private let apps: AppFinder
  private let layers: () -> Layers
  private let workers: DesktopWorkers
  private let keySearches = OneAtATime()
  private var keyQuestions: [Invocation] = []
  private var commands: [Process] = []
  /// Whether a script may hold modes that a change makes stale, if only from an earlier daemon.
  private var mayHaveScript = true

  init(
    on connection: Connection, environment: Environment, workers: DesktopWorkers, callers: Callers,
    apps: AppFinder,
    layers: @escaping () -> Layers
  ) {
    self.connection = connection
    self.environment = environment
    self.apps = apps
    self.layers = layers
    self.workers = workers
    let menu: Interface.Arguments = [
      "mode": "s", "title": "s", "follow": "s", "light": "s", "dark": "s",
    ]
    let methods = [
      callers.unconfinedMethod("GetMode", in: ["pid": "s"], out: menu) {
        [unowned self] call, values in
        getMode(call, pid: values[0].string ?? "")
      },
      callers.unconfinedMethod("Choose", in: ["pid": "s", "choice": "s"]) {
        [unowned self] call, values in
        choose(call, pid: values[0].string ?? "", choice: values[1].string ?? "")
      },
      callers.unconfinedMethod("ListFreeKeys", out: ["accelerators": "as"]) {
        [unowned self] call, _ in listFreeKeys(call)
      },
      callers.unconfinedMethod("AskScriptForFocus", out: ["pid": "i"]) { [unowned self] call, _ in
        askScriptForFocus(call)
      },
    ]
    connection.export(
      Interface(Endpoint.windows.interface, methods: methods), at: Endpoint.windows.path)
  }

  func announce(_ announcement: Resolver.Announcement) {
    guard case .app = announcement, mayHaveScript else { return }
    // It asks again if it is there.
    mayHaveScript = false
    for (target, member, arguments) in DesktopFacts.all.compactMap(\.newModesCall) {
      connection.call(target, member, arguments, autoStart: false) { _ in }
    }
  }

  /// The menu's words come with it, since KWin's scripts have no gettext.
  private func getMode(_ call: Invocation, pid: String) {
    mayHaveScript = true
    apps.identify(.process(Int32(pid) ?? 0)) { [self] result in
      let row = (try? result.get())?.row
      let app = row?.kind == .desktop ? nil : row?.identification?.app
      let mode = app.map(layers().mode(of:))?.rawValue ?? ""
      let labels = [translated("Light and Dark")] + Mode.pickerOrder.map(\.label)
      call.answer(.success(([mode] + labels).map(Value.string)))
    }
  }

  /// duskctl knows why a change may not show.
  private func choose(_ call: Invocation, pid: String, choice: String) {
    commands.removeAll { $0.status != nil }
    guard commands.count < Self.commandLimit else { return call.fail(.tooManyLookups) }
    let verb =
      choice == "toggle"
      ? ["toggle"] : Mode(rawValue: choice).map { ["set", $0.rawValue] }
    guard let verb else {
      return call.fail(BusError(.invalidArguments, "Use follow, dark, light or toggle"))
    }
    let subject = pid.isEmpty ? [] : ["--pid=" + pid]
    do {
      commands.append(
        try Process(
          [Process.duskctl] + verb + subject + ["--notify"], environment: environment,
          descriptors: [.null(), .null(), .null()], on: connection.loop))
      call.reply()
    } catch {
      call.fail(BusError(.failed, "\(error)"))
    }
  }

  private func listFreeKeys(_ call: Invocation) {
    guard keyQuestions.count < Self.commandLimit else { return call.fail(.tooManyLookups) }
    keyQuestions.append(call)
    keySearches.run { [unowned self] done in
      let calls = keyQuestions
      keyQuestions = []
      workers.run(DesktopJobs.listFreeKeys, Nothing()) { keys in
        for call in calls { call.reply(.strings(keys ?? ["", ""])) }
        done()
      }
    }
  }

  private func askScriptForFocus(_ call: Invocation) {
    connection.call(.desktopScript, "GetFocusedProcess", timeout: .seconds(3), autoStart: false) {
      reply in
      call.reply(.int32((try? reply.get())?.first?.int32 ?? 0))
    }
  }
}
