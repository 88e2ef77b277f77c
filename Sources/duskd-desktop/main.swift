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
    return Ledgers(in: session).run(
      order.job, on: order.desktop?.desktop, configured: order.configured
    ) {
      Set(String(bytes: (try? hooks.read(limit: 4096)) ?? []).words.compactMap(Scheme.init))
    }
  }
  serve(DesktopJobs.readLook) { facts in
    guard let look = try? facts.desktop.read(in: session) else { return [:] }
    return look.mapValues(\.name).merging([.scheme: look.side.rawValue]) { $1 }
  }
  serve(DesktopJobs.findThemes) { search in
    AppLooks(
      on: search.desktop.desktop,
      present: search.present.merging([.colors: session.themes.presentColors]) { $1 },
      ledger: Ledgers(in: session).peek(at: search.desktop.desktop), configured: search.configured,
      in: session)
  }
  serve(DesktopJobs.testSettings) { Dictionary($0.map { ($0, session.holds($0)) }) { $1 } }
  serve(DesktopJobs.findStyleSheets) { _ in
    [3, 4].map { UserStyleSheet.coloring(gtk: $0, in: session.folders) }
  }
  serve(DesktopJobs.listFreeKeys) { _ in
    let session = ofService()
    let used = session.desktop.shortcutsInUse(in: session)
    return Shortcut.allCases.map { used.contains($0) ? "" : $0.accelerator }
  }
  serve(DesktopJobs.awaitPause) { seconds in
    let session = ofService()
    try session.desktop.pauseWaiter(in: session)(.seconds(seconds))
    return Nothing()
  }
  serve(DesktopJobs.findFocus) { _ in try session.desktop.focusedProcess(in: session) }

  serve(DesktopJobs.addControls, by: session.addControls)
  serve(DesktopJobs.giveBack) { session.giveBack(running: $0?.desktop) }

  serve(DesktopJobs.checkPauses) { _ in
    _ = try session.desktop.pauseWaiter(in: session)
    return Nothing()
  }
  serve(DesktopJobs.checkLooks, by: session.themes.on(DesktopFacts(in: .current).desktop).faults)
  serve(DesktopJobs.findOwnSwitching) { $0.desktop.automaticSwitching(in: session) }
  serve(DesktopJobs.listRivals) { $0.desktop.rivals(in: session) }
}

if Process.arguments == ["--version"] {
  print("duskd-desktop \(duskVersion)")
  exit(0)
}
Log.start(program: "duskd-desktop")
serveJobs(in: DesktopSession(.current, ownsProcess: true))
Log.error("only duskd and duskctl of the same release start this; after an upgrade, log in again")
exit(2)
