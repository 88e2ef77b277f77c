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

  @Test func aProfileWithTheLineOfRelease1Point1IsLeftAsItIs() throws {
    try run { session, duskctl in
      try session.write("home/.profile", "eval \"$(duskctl env)\"\n")
      try session.output([duskctl, "enable"])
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
}
