import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Serves the keys and the windows' menu of the desktops' scripts.
final class WindowService {
  private static let commandLimit = 16
  /// Each is a command of duskctl.
  private static let choices = [
    "toggle", "set follow", "set light", "set dark", "invert", "invert never",
  ]

  private let context: Context
  private let service: AppearanceService
  /// Nil until the configuration has been read.
  private var keys: WantedKeys?
  private var commands: [Process] = []
  /// Whether a script may hold modes that a change makes stale, if only from an earlier daemon.
  private var mayHaveScript = true

  init(_ context: Context, service: AppearanceService, inverter: Inverter) {
    (self.context, self.service) = (context, service)
    let menu: Interface.Arguments = [
      "title": "s", "labels": "as", "choices": "as", "checked": "as",
    ]
    let callers = context.callers
    let methods = [
      callers.unconfinedMethod("GetMenu", in: ["subject": "s"], out: menu) {
        [unowned self] call, values in
        inverter.findProcess(values[0].string ?? "") { self.getMenu(call, for: $0) }
      },
      callers.unconfinedMethod("Choose", in: ["subject": "s", "choice": "s"]) {
        [unowned self] call, values in
        inverter.findProcess(values[0].string ?? "") {
          self.choose(call, values[1].string ?? "", for: $0)
        }
      },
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
  private func getMenu(_ call: Invocation, for pid: String) {
    mayHaveScript = true
    context.apps.findApp(of: Int32(pid) ?? 0) { [self] app in
      let state = context.layers.state(of: app)
      var items = Mode.pickerOrder.map { (label: $0.label, choice: "set " + $0.rawValue) }
      if context.layers.canInvert {
        items += [(Inversion.label, state.inversion == .never ? "invert" : "invert never")]
      }
      if app == nil { items = [] }
      // The item of an inverted app is checked, and ends the inversion.
      call.reply(
        .string(translated("Light and Dark")), .strings(items.map(\.label)),
        .strings(items.map(\.choice)), .strings(["set " + state.mode.rawValue, "invert never"]))
    }
  }

  private func choose(_ call: Invocation, _ choice: String, for pid: String) {
    guard Self.choices.contains(choice) else {
      return call.fail(
        BusError(.invalidArguments, "Use one of: " + Self.choices.joined(separator: ", ")))
    }
    guard !pid.isEmpty else { return carryOut(choice, [], on: nil, for: call) }
    context.apps.findApp(of: Int32(pid) ?? 0) { [self] app in
      // duskctl then says that no app has the focus.
      guard let app else { return runDuskctl(choice.words + ["--pid=0"], answering: call) }
      carryOut(choice, ["--app=\(app)"], on: app, for: call)
    }
  }

  /// A key's flip cannot wait for duskctl to start. If it fails, duskctl tries again and says why.
  private func carryOut(_ choice: String, _ subject: [String], on app: AppID?, for call: Invocation)
  {
    guard choice == "toggle" else { return runDuskctl(choice.words + subject, answering: call) }
    context.gate.pass(call) { [self] in
      service.toggle(app, for: call) { [self] reply in
        runDuskctl(
          [(try? reply.get()) == nil ? choice : Request.adviceCommand] + subject, answering: call)
      }
    }
  }

  /// It knows why a change may not show.
  private func runDuskctl(_ words: [String], answering call: Invocation) {
    commands.removeAll { $0.status != nil }
    guard commands.count < Self.commandLimit else { return call.fail(.tooManyLookups) }
    do {
      commands.append(
        try Process(
          [Process.duskctl] + words + ["--notify"], environment: context.environment,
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
