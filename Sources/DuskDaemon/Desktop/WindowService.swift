import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Serves the keys and the windows' menu of the desktops' scripts.
final class WindowService {
  private static let commandLimit = 16

  private let context: Context
  /// Nil until the configuration has been read.
  private var keys: WantedKeys?
  private var commands: [Process] = []
  /// Whether a script may hold modes that a change makes stale, if only from an earlier daemon.
  private var mayHaveScript = true

  init(_ context: Context) {
    self.context = context
    let menu: Interface.Arguments = [
      "mode": "s", "title": "s", "follow": "s", "light": "s", "dark": "s",
    ]
    let callers = context.callers
    let methods = [
      callers.unconfinedMethod("GetMode", in: ["pid": "s"], out: menu, handler: getMode),
      callers.unconfinedMethod("Choose", in: ["pid": "s", "choice": "s"], handler: choose),
      callers.unconfinedMethod("ListFreeKeys", out: ["accelerators": "aas"], handler: listFreeKeys),
      callers.unconfinedMethod("AskScriptForFocus", out: ["pid": "i"], handler: askScriptForFocus),
    ]
    context.connection.export(
      Interface(Endpoint.windows.interface, methods: methods), at: Endpoint.windows.path)
  }

  func configure(_ configuration: Configuration) {
    defer { keys = configuration.keys }
    guard keys != nil, keys != configuration.keys, Enablement(context.folders) == .enabled else {
      return
    }
    context.workers.run(DesktopJobs.moveKeys, configuration.keys) { _ in }
  }

  func announce(_ announcement: Resolver.Announcement) {
    guard case .app = announcement, mayHaveScript else { return }
    // It asks again if it is there.
    mayHaveScript = false
    for (target, member, arguments) in DesktopFacts.all.compactMap(\.newModesCall) {
      context.connection.call(target, member, arguments, autoStart: false) { _ in }
    }
  }

  /// The menu's words come with it, since KWin's scripts have no gettext.
  private func getMode(_ call: Invocation, _ arguments: [Value]) {
    mayHaveScript = true
    context.apps.identify(.process(Int32(arguments[0].string ?? "") ?? 0)) { [self] result in
      let row = (try? result.get())?.row
      let app = row?.kind == .desktop ? nil : row?.identification?.app
      let mode = app.map(context.layers.mode(of:))?.rawValue ?? ""
      let labels = [translated("Light and Dark")] + Mode.pickerOrder.map(\.label)
      call.answer(.success(([mode] + labels).map(Value.string)))
    }
  }

  /// duskctl knows why a change may not show.
  private func choose(_ call: Invocation, _ arguments: [Value]) {
    let (pid, choice) = (arguments[0].string ?? "", arguments[1].string ?? "")
    commands.removeAll { $0.status != nil }
    guard commands.count < Self.commandLimit else { return call.fail(.tooManyLookups) }
    let verb =
      choice == "toggle" ? ["toggle"] : Mode(rawValue: choice).map { ["set", $0.rawValue] }
    guard let verb else {
      return call.fail(BusError(.invalidArguments, "Use follow, dark, light or toggle"))
    }
    let subject = pid.isEmpty ? [] : ["--pid=" + pid]
    do {
      commands.append(
        try Process(
          [Process.duskctl] + verb + subject + ["--notify"], environment: context.environment,
          descriptors: [.null(), .null(), .null()], on: context.loop))
      call.reply()
    } catch {
      call.fail(BusError(.failed, "\(error)"))
    }
  }

  private func listFreeKeys(_ call: Invocation, _: [Value]) {
    guard context.workers.running.count < Self.commandLimit else {
      return call.fail(.tooManyLookups)
    }
    // From the file, since `enable` may ask before we have heard that it has changed.
    let keys = ConfigurationReport(context.folders).configuration.keys
    context.workers.run(DesktopJobs.listFreeKeys, keys) {
      call.reply(.array(of: "as", ($0 ?? []).map(Value.strings)))
    }
  }

  private func askScriptForFocus(_ call: Invocation, _: [Value]) {
    context.connection.call(
      .desktopScript, "GetFocusedProcess", timeout: .seconds(3), autoStart: false
    ) {
      reply in
      call.reply(.int32((try? reply.get())?.first?.int32 ?? 0))
    }
  }
}
