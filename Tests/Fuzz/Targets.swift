import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskDesktop
import DuskFiles
import DuskFront
import DuskMigrations
import DuskSetup
import DuskTerminals
import Linux

/// DUSK_FUZZ names the target. Besides not trapping, each must keep the promise that it asserts.
private let target = Environment.current["DUSK_FUZZ"]

@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  let bytes = Array(UnsafeBufferPointer(start: start, count: count))
  switch target {
  case "stream": stream(bytes)
  case "front": front(bytes)
  case "message": message(bytes)
  case "overrides": overrides(bytes)
  case "configuration": configuration(bytes)
  case "key-file": keyFile(bytes)
  case "looks": looks(bytes)
  case "users-files": usersFiles(bytes)
  case "arguments": arguments(String(bytes: bytes).parts(" ", keepingEmpty: true))
  case "words": words(bytes)
  default: fatalError("DUSK_FUZZ names no target")
  }
  return 0
}

/// Takes every other message whole, and gives it back as it was.
private struct Bystander: MessageFilter {
  private var wantsNext = false

  mutating func wants(_ header: Header, from origin: Side) -> Bool {
    wantsNext.toggle()
    return wantsNext
  }

  func rewrite(_ message: [UInt8], from origin: Side) -> [UInt8] { message }
}

/// Every byte comes out or waits for the rest of its message, however they are split.
private func stream(_ bytes: [UInt8]) {
  for origin in [Side.client, .bus] {
    var (stream, filter) = (Stream(from: origin), Bystander())
    for start in stride(from: 0, to: bytes.count, by: 7) {
      stream.receive(bytes[start...].prefix(7), descriptors: [], filter: &filter)
    }
    precondition(stream.outbox.segments.flatMap(\.bytes) + stream.held == bytes)
  }
}

/// The bytes are what the bus sends, and then what the portal does. Whatever they hold, the front
/// says nothing that the bus would end the portal's connection for, and keeps no call waiting.
private func front(_ bytes: [UInt8]) {
  var now = Duration.zero
  var filter = FrontFilter(clock: { now }, log: { _ in })
  func checkOwnMessages() {
    var rest = filter.takeMessages()
    while !rest.isEmpty {
      let length = Header.lengths(rest[...])?.total ?? 0
      precondition(Message(wire: Array(rest[..<length])) != nil)
      rest.removeFirst(length)
    }
  }
  for origin in [Side.bus, .client] {
    var stream = Stream(from: origin)
    for start in stride(from: 0, to: bytes.count, by: 61) {
      stream.receive(bytes[start...].prefix(61), descriptors: [], filter: &filter)
      checkOwnMessages()
    }
  }
  for _ in 0..<3 {
    now += .seconds(5)
    filter.timePassed()
    checkOwnMessages()
  }
  precondition(filter.nextDeadline == nil)
}

/// Whatever can be decoded can be sent again.
private func message(_ bytes: [UInt8]) {
  guard let message = Message(wire: bytes), let values = try? message.arguments() else { return }
  _ = State(values.last)
  precondition((try? Message.call(.bus, "Again", values))?.signature == message.signature)
}

private func overrides(_ bytes: [UInt8]) {
  _ = OverridesFormat.isNewer(bytes)
  let read = OverridesFormat.decode(bytes).overrides
  let again = OverridesFormat.decode(OverridesFormat.encode(read))
  precondition(again.overrides == read && !again.isDamaged)
}

private func configuration(_ bytes: [UInt8]) {
  let parser = ConfigurationParser(bytes, home: "/home")
  guard parser.errors.isEmpty else { return }
  let edited = try? ConfigurationEditor.applying(
    [("dark-wallpaper", "/a")], to: bytes, home: "/home")
  var expected = parser.configuration.looks
  expected[.dark, default: [:]][.wallpaper] = "/a"
  precondition(
    edited.map { ConfigurationParser($0, home: "/home").configuration.looks } == expected)
  guard
    let schedule = try? parser.configuration.schedule(
      in: Environment(["TZ": "/none"]))
  else { return }
  precondition(schedule.scheduled(at: 1_800_000_000).nextTransition ?? .max > 1_800_000_000)
}

private func looks(_ bytes: [UInt8]) {
  let looks: AppLooks = Wire.value(in: bytes)
  precondition(Wire.value(in: Wire.bytes(of: looks)) == looks)
  _ = TerminalRecord(text: TerminalRecord(text: String(bytes: bytes)).text)
  _ = (UserStyleSheet.colorsWindows(bytes), bytes.imports(relativeTo: "/a/b"))
  var file = SettingsFile(String(bytes: bytes))
  for key in file.lines(where: { _ in true }).keys { file.set(key, toLine: nil) }
  precondition(file.lines { _ in true }.isEmpty)
  guard let (ledger, _) = try? LedgerFormat.decode(bytes) else { return }
  let text = LedgerFormat.encode(ledger)
  guard let (again, isWhole) = try? LedgerFormat.decode(text) else { preconditionFailure() }
  precondition(isWhole && again.own == ledger.own && LedgerFormat.encode(again) == text)
}

/// A shell's profile and Openbox's file come back byte for byte. HOME is a scratch folder.
private func usersFiles(_ bytes: [UInt8]) {
  let environment = Environment([
    "HOME": Environment.current.home, "PATH": "/none", "XDG_CURRENT_DESKTOP": "LXQt",
    "XDG_CONFIG_DIRS": "/none", "XDG_DATA_DIRS": "/none",
    "DBUS_SESSION_BUS_ADDRESS": "unix:path=/none",
  ])
  let folders = Folders(environment)
  let path = folders.config + "/openbox/rc.xml"
  let lxqt = DesktopSession(environment).desktop(.lxqt)
  do {
    try Files.replace(
      folders.config + "/lxqt/session.conf", with: "[General]\nwindow_manager=openbox".rawBytes,
      durably: false)
    try Files.replace(path, with: bytes, durably: false)
    let files = try UserFiles(folders)
    try? files.insertBlock(["true"], in: path)
    _ = files.takeBlocksOut(of: path)
    if let own = try lxqt.read()[.frameTheme] {
      try lxqt.set(.frameTheme, to: "Onyx", for: .dark)
      try lxqt.restore(.frameTheme, to: own)
    }
  } catch {
    preconditionFailure("\(error)")
  }
  precondition((try? Files.read(path)) == bytes || String(bytes: bytes).contains(text: "duskd"))
}

/// A migration only takes bytes out, and none from a file that duskd has never changed.
private func keyFile(_ bytes: [UInt8]) {
  let migrated = [WrappedText(bytes)?.original ?? bytes, PortalConfiguration.withoutOurs(bytes)]
  let text = String(bytes: bytes).asciiLowercased
  let isUntouched = !text.contains("duskd") && !text.contains("duskctl")
  precondition(migrated.allSatisfy { isUntouched ? $0 == bytes : $0.count <= bytes.count })
}

/// `duskctl run` finds its command by counting from the end of the words.
private func arguments(_ words: [String]) {
  for count in [Command.Operand.Count.one, .optional, .rest] {
    let command = Command(
      name: "a", summary: nil, operands: [.init(name: "A", count: count)], options: [.app, .json]
    ) { _ in }
    guard let parsed = try? Arguments(words, for: command), !parsed.wantsHelp else { continue }
    precondition(
      count == .rest
        ? words.suffix(parsed.operands.count) == parsed.operands : parsed.operands.count <= 1)
  }
}

private func words(_ bytes: [UInt8]) {
  let text = String(bytes: bytes)
  precondition(text.rawBytes == bytes || bytes.contains(0xf4))
  _ = (try? Mode(parsing: text), text.nearestMatch(in: ["latitude"]), Place(cached: text))
  _ = (RGB(inTheme: text), text.filling(["a": text]))
  _ = Connection.hasScreenStream(in: text)
  _ = (LocalZone.place(iso6709: text), Cgroups(text).snapName)
  _ = (ExecLine.withoutEnv(ExecLine.split(text)), Address.sockets(in: text))
  precondition(ExecLine.split(ExecLine.quote(text)) == [text])
  precondition((try? AppID(AppID(approximating: text).description)) != nil)
}
