import DBus
import Harness
import Linux
import Testing

/// What `enable` adds to the user's scripts. Tests/Desktops logs in with them.
@Suite struct LoginTests {
  let show = #"echo "$GTK3_MODULES|$QT_QPA_GENERIC_PLUGINS""#

  func run(_ body: (TestSession, _ duskctl: String) throws -> Void) throws {
    try TestSession.run(on: nil) { session in
      session.environment["SHELL"] = "/bin/bash"
      try session.write(
        "share/dbus-1/services/org.freedesktop.portal.Desktop.service",
        "[D-BUS Service]\nExec=/bin/true\n")
      try body(session, try session.installWithAdapters(in: "my (prefix) & *"))
    }
  }

  func files(_ session: TestSession) throws -> String {
    try session.output([
      "sh", "-c", #"cd && find . -type f -printf '%m ' -exec cksum {} \; | sort"#,
    ])
  }

  @Test(arguments: [
    "", "a=1", "a=1\r\n\r\n", "#!/bin/sh\nexec true\n", "#!/bin/sh", "\u{feff}# \u{10ffe9}\n\n\n",
    nil,
  ])
  func disableTakesTheBlockOutByteForByte(text: String?) throws {
    try run { session, duskctl in
      for name in [".profile", ".xsessionrc", ".xprofile", ".xinitrc"] {
        if let text {
          try Files.replace(session.path("home/" + name), with: text.rawBytes, mode: 0o710)
        }
      }
      let before = try files(session)
      try session.output([duskctl, "enable"])
      #expect(session.read("home/.profile")?.contains(text: "GTK3_MODULES") == true)
      #expect(
        session.read("home/.xinitrc")?.hasPrefix("#!") == text.map { $0.hasPrefix("#!/bin/sh\n") })
      #expect(try session.output([duskctl, "enable"]) == "")
      try session.output([duskctl, "disable"])
      #expect(try files(session) == before)
    }
  }

  @Test func theTrialOfAProfileReachesNoDesktopAndLeavesNothingRunning() throws {
    try run { session, duskctl in
      try session.write("home/.profile", "sleep 600 &\necho $! $DISPLAY >~/ran\n")
      try session.output([duskctl, "enable"], ["DISPLAY": ":7"])
      let ran = try #require(session.read("home/ran")?.words)
      #expect(ran.last == "none")
      try session.wait(for: "its child to end") {
        ProcessFiles(Int32(ran[0]) ?? 0).executable == nil
      }
    }
  }

  @Test(arguments: [
    ("bash", ".bash_login", ".bash_login"), ("bash", ".bashrc", ".profile"),
    ("dash", ".bash_profile", ".profile"), ("zsh", ".profile", ".zprofile"),
    ("fish", ".profile", ".config/fish/conf.d/duskd.fish"),
  ])
  func aLoginShellGetsTheVariablesOnceAndNoFileIsHidden(
    shell: String, present: String, used: String
  )
    throws
  {
    try run { session, duskctl in
      try session.write("home/" + present, "true\n")
      try session.output([duskctl, "enable"], ["SHELL": "/bin/" + shell, "WAYLAND_DISPLAY": "w"])
      let changed = try session.output([
        "sh", "-c", "cd && grep -rl 'GTK3_MODULES' . | grep -v environment.d",
      ])
      #expect(changed == "./" + used)
      let twice = [shell, "-lc", "\(shell) -lc '\(show)'"]
      let module = session.path("my (prefix) & */lib/duskd/libduskd-gtk3.so")
      #expect(try session.output(twice, ["GTK3_MODULES": "mine"]) == "mine:\(module)|duskd")
    }
  }

  @Test(arguments: [true, false]) func theBlocksAreSilentAndCannotFailOrWait(isRemoved: Bool) throws
  {
    try run { session, duskctl in
      try session.write("home/.xinitrc", "echo desktop\n")
      try session.output([duskctl, "enable"])
      try session.output(["rm", "-r", isRemoved ? duskctl.parentPath.parentPath : duskctl])
      if !isRemoved {
        try session.script(
          "my (prefix) & */bin/duskctl", #"echo noise; while [ -d "$HOME" ]; do sleep 0.1; done"#)
      }
      for shell in ["dash", "bash", "zsh"] {
        let login = try session.run([
          shell, "-euc", ". ~/.profile; . ~/.xinitrc; echo ${GTK3_MODULES+set}",
        ])
        #expect(login.status == .exited(0) && login.errors == "")
        #expect(login.output.words == (isRemoved ? ["desktop"] : ["desktop", "set"]))
      }
    }
  }

  @Test(arguments: [true, false]) func aManagedProfileIsLeftAlone(isLink: Bool) throws {
    try run { session, duskctl in
      let name = isLink ? "store" : "home/.profile"
      try session.write(name, "# mine\n", mode: isLink ? 0o644 : 0o444)
      if isLink { try Files.replaceLink(session.path("home/.profile"), target: session.path(name)) }
      let enable = try session.run([duskctl, "enable"])
      #expect(enable.status == .exited(1) && session.read("home/.profile") == "# mine\n")
      try session.write(
        name, enable.lines.filter { !$0.hasPrefix("Wrote") }.joined(separator: "\n"))
      #expect(try session.output([duskctl, "enable"]) == "")
      #expect(try session.output(["sh", "-c", ". ~/.profile; " + show]).hasSuffix("|duskd"))
    }
  }

  @Test func aScriptInAnotherLanguageIsLeftAlone() throws {
    try run { session, duskctl in
      try session.write("home/.xinitrc", "#!/usr/bin/env fish\nexec i3\n")
      #expect(try session.run([duskctl, "enable"]).errors.contains("no sh script"))
      #expect(session.read("home/.xinitrc") == "#!/usr/bin/env fish\nexec i3\n")
    }
  }

  @Test func aLoginThatHasTheVariablesAlreadyGetsNoBlock() throws {
    try run { session, duskctl in
      try session.write("home/.profile", "eval \"$(duskctl env)\"\n")
      // A login shell starts its PATH afresh.
      try session.write(
        "home/.bash_profile", "PATH=\(duskctl.parentPath.shellQuoted):$PATH; . ~/.profile\n")
      #expect(try !session.output([duskctl, "enable"]).contains(text: "profile"))
      #expect(session.read("home/.profile") == "eval \"$(duskctl env)\"\n")
    }
  }

  @Test func whatTheUserHasAddedIsNeverLost() throws {
    try run { session, duskctl in
      try session.output([duskctl, "enable"])
      let block = try #require(session.read("home/.profile"))
      let edited = block.split(separator: "fi\n").joined(separator: "fi\nmine=1\n")
      try session.write("home/.profile", edited)
      let disable = try session.run([duskctl, "disable"])
      #expect(disable.status == .exited(1) && disable.errors.contains("was edited"))
      #expect(session.read("home/.profile") == edited)
      try session.write("home/.profile", "a=1\n\(block)b=2\n")
      try session.output([duskctl, "disable"])
      #expect(session.read("home/.profile") == "a=1\nb=2\n")
    }
  }

  @Test func aFolderOfOursThatHasBecomeALinkStays() throws {
    try run { session, duskctl in
      try session.output([duskctl, "enable"])
      let folder = session.path("home/.config/autostart")
      try Files.move(folder, to: session.path("dotfiles"))
      try Files.replaceLink(folder, target: session.path("dotfiles"))
      try session.output([duskctl, "disable"])
      #expect(Files.linkTarget(folder) == session.path("dotfiles"))
      #expect(Files.names(in: session.path("dotfiles")) == [])
    }
  }

  @Test(arguments: ["ln .profile twin", "setfattr -n user.origin -v mine .profile"])
  func aProfileKeepsItsLinksAndAttributes(change: String) throws {
    try run { session, duskctl in
      try session.write("home/.profile", "# mine\n")
      let facts = ["sh", "-c", "cd && stat -c %h .profile && getfattr -d .profile && cat .profile"]
      try session.output(["sh", "-c", "cd && " + change])
      let before = try session.output(facts)
      try session.run([duskctl, "enable"])
      try session.output([duskctl, "disable"])
      #expect(try session.output(facts) == before)
    }
  }

  @Test(arguments: [
    ("cat block block", ""), ("sed 's/^/  /' block", ""), (#"sed 's/$/\r/' block"#, ""),
    (#"printf '\357\273\277'; cat block"#, "\u{feff}"),
  ])
  func aBlockGoesHoweverItWasSaved(saving: String, start: String) throws {
    try run { session, duskctl in
      try session.output([duskctl, "enable"])
      try session.output(["sh", "-c", "cd && mv .profile block && (\(saving); echo a=1) >.profile"])
      try session.output([duskctl, "disable"])
      #expect(session.read("home/.profile") == start + "a=1\n")
    }
  }

  @Test(arguments: [".profile", ".xinitrc", ".config/autostart/duskd.desktop"])
  func whatHasLostItsFirstLineIsNamedAsLeft(name: String) throws {
    try run { session, duskctl in
      try session.write("home/.xinitrc", "")
      try session.output([duskctl, "enable"])
      try session.output(["sed", "-i", "1d", session.path("home/" + name)])
      let disable = try session.run([duskctl, "disable"])
      #expect(disable.status == .exited(1) && disable.errors.contains(text: "/home/" + name))
    }
  }

  /// The third is as `pam_env` sets it, before any file of zsh's is read.
  @Test(arguments: [
    (".zprofile", "export ZDOTDIR=~/z", false), (".zshenv", "ZDOTDIR=~/z", false), (".a", "", true),
  ])
  func zshGetsTheBlockWhereItsLoginReads(file: String, line: String, isInherited: Bool) throws {
    try run { session, duskctl in
      try session.write("home/" + file, line + "\n")
      try session.write("home/z/.zshrc", "")
      let ofLogin = ["SHELL": "/bin/zsh", "ZDOTDIR": isInherited ? session.path("home/z") : ""]
      try session.output(["zsh", "-lc", "exec \(duskctl.shellQuoted) enable"], ofLogin)
      #expect(try session.output(["zsh", "-lc", show], ofLogin).hasSuffix("|duskd"))
      try session.output([duskctl, "disable"], ofLogin.merging(["SHELL": "/bin/zsh"]) { $1 })
      #expect(try session.output(["zsh", "-lc", show], ofLogin) == "|")
    }
  }

  @Test func startxGetsTheBlockWhereXINITRCSays() throws {
    try run { session, duskctl in
      try session.write("home/x11/rc", "exec i3\n")
      let variables = ["XINITRC": session.path("home/x11/rc")]
      try session.output([duskctl, "enable"], variables)
      #expect(session.read("home/x11/rc")?.contains(text: "GTK3_MODULES") == true)
      try session.output([duskctl, "disable"], variables)
      #expect(session.read("home/x11/rc") == "exec i3\n")
    }
  }

  @Test func greetdGetsTheBlockInTheOnlyProfileThatItReads() throws {
    try run { session, duskctl in
      try session.start(.daemon)
      let logind = try session.connect()
      let get = Interface.Method("Get", in: ["interface": "s", "name": "s"], out: ["value": "v"]) {
        call, values in call.reply(.variant(.string(values[1].string == "Service" ? "greetd" : "")))
      }
      logind.export(
        Interface("org.freedesktop.DBus.Properties", methods: [get]),
        at: "/org/freedesktop/login1/session/auto")
      try logind.wait(.bus, "RequestName", [.string("org.freedesktop.login1"), .uint32(0)])
      try session.output(
        [duskctl, "enable"],
        [
          "SHELL": "/bin/zsh", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent",
          "DBUS_SYSTEM_BUS_ADDRESS": session.environment["DBUS_SESSION_BUS_ADDRESS"] ?? "",
        ])
      #expect(try session.output(["sh", "-c", ". ~/.profile; " + show]).hasSuffix("|duskd"))
    }
  }

  @Test func aProfileThatUndoesTheBlockFailsEnable() throws {
    try run { session, duskctl in
      try session.write("home/.profile", "true\nexport GTK3_MODULES=mine\n")
      let enable = try session.run([duskctl, "enable"])
      #expect(enable.status == .exited(1) && enable.errors.contains(text: "replaces GTK3_MODULES"))
    }
  }
}
