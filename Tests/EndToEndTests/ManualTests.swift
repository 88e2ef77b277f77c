import DuskCore
import Harness
import Linux
import Testing

@Suite struct ManualTests {
  @Test(arguments: ["PKGBUILD", "duskd.spec"]) func aRecipeNamesThisVersion(name: String) {
    let lines = Files.text("\(Project.root)/Sources/Packaging/\(name)")?.parts("\n") ?? []
    #expect(
      lines.contains("pkgver=" + duskVersion)
        || lines.contains { $0.words == ["Version:", duskVersion] })
  }

  static let pages =
    ["README.md"]
    + Files.names(in: Project.root + "/docs").filter { $0.hasSuffix(".md") }.map { "docs/" + $0 }

  func text(_ page: String) throws -> String { try #require(Files.text("\(Project.root)/\(page)")) }

  func blocks(_ language: String, in page: String) throws -> [String] {
    try text(page).split(separator: "```").compactMap { String($0).after(prefix: language + "\n") }
  }

  @Test func theCommandsThatTheManualShowsWork() throws {
    try TestSession.run { session in
      try session.installApp("org.gnome.Calculator")
      try session.startDaemon()
      var outputs = ""
      for page in Self.pages {
        for block in try blocks("sh", in: page) {
          outputs += try session.output(["sh", "-ec", block])
        }
        for block in try blocks("ini", in: page) {
          try session.write("example.conf", block)
          #expect(
            try session.run(
              ["duskctl", "check", session.path("example.conf")], ["TZ": "Europe/Berlin"]
            ).errors == "")
        }
      }
      #expect(outputs.contains("App override: dark  <- decides") && outputs.contains(#"s "dark""#))
    }
  }

  @Test func everyLinkLeadsSomewhereAndEveryCommandIsDescribed() throws {
    for page in Self.pages {
      for link in try text(page).matches(of: /\]\(([^):#]+)[)#]/) {
        #expect(Files.exists("\(Project.root)/\(page.parentPath)/\(link.1)"), "\(page): \(link.1)")
      }
    }
    try TestSession.run(on: nil) { session throws in
      let names = try session.output(["duskctl", "__complete", "--", ""]).parts("\n")
      #expect(names.contains("toggle"))
      for name in names {
        #expect(try text("docs/duskctl.md").contains("| `\(name)"))
      }
    }
  }

  @Test(.enabled(if: Project.runsSlowTests, "run by make test"))
  func makeRunStartsAPrivateBusAndPrintsLinesThatWork() throws {
    try TestSession.run(on: nil) { session in
      let make = try session.spawn(["make", "-s", "-C", Project.root, "run"])
      try session.wait(for: "the daemon") { make.errors.contains("/ is light") }
      let lines = make.lines.filter { $0.hasPrefix("  ") }.joined(separator: "\n")
      #expect(try session.output(["sh", "-ec", lines]) == "s \"dark\"\ns \"dark\"")
    }
  }

  @Test func theLauncherEntriesAreValid() throws {
    try TestSession.run(on: nil) { session throws in
      for name in ["Appearance", "Settings"] {
        let entry = Project.root + "/Sources/Packaging/local.duskd.\(name).desktop"
        #expect(try session.output(["desktop-file-validate", entry]) == "")
      }
    }
  }
}
