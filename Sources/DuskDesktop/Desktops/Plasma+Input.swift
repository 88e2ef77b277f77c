import DBus
import Glibc
import Linux

extension Plasma {
  static let scripting = Endpoint(
    name: "org.kde.KWin", path: "/Scripting", interface: "org.kde.kwin.Scripting")

  /// Only a script can ask KWin, so one is loaded for the purpose, and calls back.
  package func focusedProcess() throws -> Int32? {
    guard let bus = session.bus, let caller = bus.uniqueName, session.isRunning(Self.scripting.name)
    else {
      return try focusedProcessOnX11()
    }
    var answer: String?
    let method = Interface.Method("Tell", in: ["pid_and_window": "s"]) { call, values in
      answer = values[0].string
      call.reply()
    }
    bus.export(Interface("local.duskd.Focus", methods: [method]), at: "/")
    let path = try session.folders.privateRuntimeFolder("duskd") + "/focus-\(getpid()).js"
    let text =
      "callDBus('\(caller)', '/', 'local.duskd.Focus', 'Tell', workspace.activeWindow?.pid + ' ' + workspace.activeWindow);"
    try Files.replace(path, with: text.rawBytes, mode: 0o600, durably: false)
    defer {
      _ = try? bus.wait(Self.scripting, "unloadScript", [.string(path)])
      try? Files.remove(path)
    }
    try bus.wait(Self.scripting, "loadScript", [.string(path), .string(path)])
    try bus.wait(Self.scripting, "start")
    guard bus.loop.run(atMost: .seconds(3), until: { answer != nil }) else {
      throw InputError(
        translated("KWin did not say which window has the focus; name the app with --app"))
    }
    // KWin 6.3 takes such a window's own word for its process.
    if answer?.contains(text: "X11Window") == true {
      return try X11Display(session.display).focusedProcess
    }
    return answer?.words.first.flatMap { Int32($0) }.flatMap { $0 > 0 ? $0 : nil }
  }
}
