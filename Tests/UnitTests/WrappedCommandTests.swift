import DuskLaunch
import Testing
import Text
import XDG

@Suite struct WrappedCommandTests {
  @Test(arguments: [
    ("/h/é/a.App --duskd-run ", "/h/é/a.App", nil),
    (
      "/bin/sh /h/duskd-launch.sh /usr/bin/duskctl run --app=a.App --force-theme -- ",
      "/h/duskd-launch.sh", "/usr/bin/duskctl"
    ),
    (
      #"/bin/sh "/a b/100%%/duskd-launch.sh" "/\\$x -- /d" run --app=a.App --force-theme -- "#,
      "/a b/100%/duskd-launch.sh", "/$x -- /d"
    ),
  ])
  func thePresentLineAndTheReleasedOneAreRead(prefix: String, script: String, duskctl: String?) {
    let value = prefix + "viewer --force-theme -- %U"
    let words = ExecLine.split(KeyFile.unescape(value))
    let call = WrappedCommand.call(in: words)
    #expect(
      call?.script == script && call?.duskctl == duskctl && call?.forcesTheme == (duskctl != nil))
    #expect(WrappedCommand.innerCommand(of: words) == ["viewer", "--force-theme", "--", "%U"])
    #expect(WrappedCommand.prefixRange(in: Array(value.utf8)[...]) == 0..<prefix.utf8.count)
    #expect(
      WrappedCommand.prefixRange(in: Array("env A=1 \(value)".utf8)[...]) == 8..<8
        + prefix.utf8.count)
  }

  @Test func onlyAPathThatNeedsNoQuotesIsWritten() {
    #expect(WrappedCommand.prefix(for: "/h/é@x/a.App") == "/h/é@x/a.App --duskd-run ")
    for sign in " %$'\"\\;&(`*" { #expect(WrappedCommand.prefix(for: "/a\(sign)b") == nil) }
  }

  @Test(arguments: ["", "/bin/sh -c viewer", "duskctl run --app=a -- viewer a b"])
  func otherLinesAreLeftAsTheyAre(line: String) {
    #expect(WrappedCommand.call(in: line.words) == nil)
    #expect(WrappedCommand.innerCommand(of: line.words) == line.words)
    #expect(WrappedCommand.prefixRange(in: Array(line.utf8)[...]) == nil)
  }
}
