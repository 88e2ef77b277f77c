import DBus
import DuskBus
import DuskCore
import Glibc
import Harness
import Linux
import Testing

@Suite struct PersistenceTests {
  let file = TestSession.overridesFile

  @Test func anAnsweredWriteIsOnDiskAndSurvivesAKill() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemonOnFaultyDisk()
      try session.call("SetAppOverride", "a", "dark")
      #expect(session.read("faults/calls") == "fsync-file\nrename\nfsync-folder\n")
      try session.setOverride("light")
      daemon.stop(SIGKILL)
      try session.startDaemon()
      #expect(try session.storedApps() == ["a": "dark"])
      #expect(try session.property("Override") == .string("light"))
    }
  }

  @Test func aSaveThatCannotStartChangesNothing() throws {
    try TestSession.run { session in
      let listener = try Listener(session)
      try session.write("home/.local/state/duskd", "a file where the folder should be")
      try session.startDaemon()
      let error = busError { try session.call("SetAppOverride", "a", "dark") }
      #expect(error?.name == .ioError && error?.message.contains(".local/state/duskd") == true)
      #expect(busError { try session.call("Toggle") }?.name == .ioError)
      #expect(try session.storedApps() == [:])
      #expect(try listener.take() == ["/ light default"])
      try Files.remove(session.path("home/.local/state/duskd"))
      #expect(try session.call("Toggle") == .string("dark"))
    }
  }

  @Test(arguments: ["fail-file", "fail-folder"]) func aLateFailureIsTakenBack(fault: String) throws
  {
    try TestSession.run { session in
      let daemon = try session.startDaemonOnFaultyDisk()
      try session.call("SetAppOverride", "a", "light")
      let listener = try Listener(session)
      try session.write("faults/" + fault, "")
      #expect(busError { try session.call("SetAppOverride", "a", "dark") }?.name == .ioError)
      #expect(try listener.take() == ["/a dark app-override", "/a light app-override"])
      daemon.stop(SIGKILL)
      try session.startDaemon()
      #expect(try session.storedApps() == ["a": "light"])
      #expect(Files.names(in: session.path(file).parentPath) == ["overrides"])
    }
  }

  @Test func eachSaveResolvesThePathAfresh() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "a", "dark")
      try session.output(["rm", "-r", session.path("home/.local")])
      try session.call("SetAppOverride", "b", "dark")
      #expect(session.read(file)?.hasSuffix("app a dark\napp b dark\n") == true)
      try Files.replaceLink(session.path(file), target: "../../../dotfiles/overrides")
      try session.call("SetAppOverride", "a", "follow")
      #expect(Files.linkTarget(session.path(file)) != nil)
      #expect(session.read("home/dotfiles/overrides")?.hasSuffix("follow\napp b dark\n") == true)
    }
  }

  @Test func aDamagedFileIsSetAsideAndItsEntriesKept() throws {
    try TestSession.run { session in
      for number in 1...2 {
        let damaged = "format 1\napp a dark\n\0\0\0\(number)\napp b light\napp c"
        try session.write(file, damaged)
        let daemon = try session.startDaemon()
        #expect(try session.storedApps() == ["a": "dark", "b": "light"])
        #expect(session.read(file + ".damaged-\(number)") == damaged)
        #expect(daemon.errors.contains("line 3") && daemon.errors.contains("damaged-\(number)"))
        daemon.stop(SIGKILL)
      }
      let daemon = try session.startDaemon()
      #expect(try session.storedApps() == ["a": "dark", "b": "light"])
      #expect(daemon.errors == "")
    }
  }

  @Test(arguments: ["mkdir", "mkfifo"]) func somethingElseAtThePathIsSetAside(maker: String) throws
  {
    try TestSession.run { session in
      try Files.createFolder(session.path(file).parentPath)
      try session.output([maker, session.path(file)])
      try session.startDaemon()
      try session.call("SetAppOverride", "a", "dark")
      #expect(Files.exists(session.path(file + ".damaged-1")))
    }
  }

  @Test func anUnknownModeReadsAsFollow() throws {
    try TestSession.run { session in
      try session.write(file, "format 1\nsession sepia\napp a sepia\napp b DARK\n")
      try session.startDaemon()
      #expect(try session.storedApps() == ["b": "dark"])
      #expect(try session.property("Override") == .string("follow"))
    }
  }

  @Test(arguments: [true, false]) func aNewerFormatIsNeverOverwritten(isThereAtStart: Bool) throws {
    try TestSession.run { session in
      let newer = "# comment\nformat 4\nsomething new\n"
      if isThereAtStart { try session.write(file, newer) }
      try session.startDaemon()
      _ = try session.storedApps()
      try session.write(file, newer)
      let error = busError { try session.call("SetAppOverride", "a", "dark") }
      #expect(error?.name == .ioError && error?.message.contains("newer") == true)
      #expect(session.read(file) == newer)
      #expect(Files.names(in: session.path(file).parentPath) == ["overrides"])
    }
  }
}
