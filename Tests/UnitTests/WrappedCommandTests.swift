import DuskApps
import DuskCore
import Testing
import Text
import XDG

@Suite struct WrappedCommandTests {
  let app = AppID(approximating: "a.App")

  @Test func theReleasedLineIsWrittenAndRead() {
    let line = "/bin/sh /h/launch.sh /usr/bin/duskctl run --app=a.App --force-theme -- "
    let command = WrappedCommand(
      script: "/h/launch.sh", duskctl: "/usr/bin/duskctl", app: app, forcesTheme: true)
    #expect(command.prefix(in: .desktopEntry) == line)
    #expect(WrappedCommand(words: (line + "viewer").words, in: .desktopEntry) == command)
  }

  @Test(
    arguments: ["/plain", "/a b/100%", #"/$x "%U" \ -- /"#],
    [WrappedCommand.FileKind.desktopEntry, .busService])
  func whatIsWrittenReadsBack(folder: String, kind: WrappedCommand.FileKind) {
    let command = WrappedCommand(
      script: folder + "s", duskctl: folder + "d", app: app, forcesTheme: false)
    let prefix = command.prefix(in: kind)
    let value = prefix + "viewer --force-theme -- %U"
    let words = ExecLine.split(KeyFile.unescape(value))
    #expect(WrappedCommand(words: words, in: kind) == command)
    #expect(WrappedCommand.innerCommand(of: words) == ["viewer", "--force-theme", "--", "%U"])
    #expect(WrappedCommand.prefixEnd(in: Array(value.utf8)[...]) == prefix.utf8.count)
  }

  @Test(arguments: ["", "/bin/sh -c viewer", "duskctl run --app=a -- viewer a b"])
  func otherLinesAreLeftAsTheyAre(line: String) {
    #expect(WrappedCommand(words: line.words, in: .desktopEntry) == nil)
    #expect(WrappedCommand.innerCommand(of: line.words) == line.words)
    #expect(WrappedCommand.prefixEnd(in: Array(line.utf8)[...]) == nil)
  }
}
