import DuskBus
import DuskCore
import DuskDesktop
import Glibc
import Linux

/// Does the job and exits, if it is the one that the argument names.
func serve<Question, Answer>(
  _ job: DesktopJob<Question, Answer>, by work: (Question) throws -> Answer
) {
  guard Process.arguments == [job.name] else { return }
  var reply = DesktopJob<Question, Answer>.Reply()
  do {
    let question = try Descriptor(owning: STDIN_FILENO).read(limit: 4 << 20)
    reply.answer = try work(Wire.value(in: question))
  } catch {
    reply.refusal = "\(error)"
  }
  guard (try? Descriptor(owning: 3).write(Wire.bytes(of: reply))) != nil else { exit(1) }
  // That says that the reply is there.
  close(STDOUT_FILENO)
  exit(0)
}

func serveJobs(in session: DesktopSession) {
  // The daemon may have outlasted the display that it was started with.
  let ofService = { DesktopSession(.current, isService: true, ownsProcess: true) }

  serve(DesktopJobs.sync) { order in
    let hooks = Descriptor(owning: 4)
    return Ledgers(in: session).run(order) {
      Set(String(bytes: (try? hooks.read(limit: 4096)) ?? []).words.compactMap(Scheme.init))
    }
  }
  serve(DesktopJobs.readLook) { facts in
    guard let look = try? session.desktop(facts).read() else { return [:] }
    return look.mapValues(\.name).merging([.scheme: look.side.rawValue]) { $1 }
  }
  serve(DesktopJobs.findThemes) { AppLooks($0, in: session) }
  serve(DesktopJobs.testSettings) { Dictionary($0.map { ($0, session.holds($0)) }) { $1 } }
  serve(DesktopJobs.findStyleSheets) { _ in
    [3, 4].reduce(into: [:]) { $0[$1] = UserStyleSheet.coloring(gtk: $1, in: session.folders) }
  }
  serve(DesktopJobs.listFreeKeys) { wanted in
    let plan = try ofService().desktop.plan(for: wanted)
    return Shortcut.allCases.map { plan.keysToBind(for: $0).map(\.accelerator) }
  }
  serve(DesktopJobs.moveKeys) { wanted in
    try ofService().desktop.bindKeys(wanted)
    return Nothing()
  }
  serve(DesktopJobs.awaitPause) { seconds in
    try ofService().desktop.awaitPause(of: .seconds(seconds))
    return Nothing()
  }
  serve(DesktopJobs.findFocus) { _ in try session.desktop.focusedProcess() }

  serve(DesktopJobs.addControls) { wanted in
    try session.desktop.startScript()
    try session.desktop.bindKeys(wanted)
    return Nothing()
  }
  serve(DesktopJobs.checkControls) { try session.desktop.controls(for: $0) }
  serve(DesktopJobs.removeControls) { _ in session.removeControls() }
  serve(DesktopJobs.giveBack, by: session.giveBack)
  serve(DesktopJobs.checkLooks) {
    session.desktop(DesktopFacts(in: .current)).themes.faults(of: $0)
  }
}

if Process.arguments == ["--version"] {
  print("duskd-desktop \(duskVersion)")
  exit(0)
}
Log.start(program: "duskd-desktop")
serveJobs(in: DesktopSession(.current, ownsProcess: true))
Log.error("only duskd and duskctl of the same release start this; after an upgrade, log in again")
exit(2)
