import DuskFiles
import Linux
import Testing

@Suite struct ConfigurationEditorTests {
  func edit(_ text: String, _ changes: ConfigurationEditor.Changes) throws -> String {
    String(bytes: try ConfigurationEditor.applying(changes, to: Array(text.utf8), home: "/h"))
  }

  @Test(arguments: [
    ("", "[schedule]\nmode = sun\n"),
    ("# mine\n[hooks]\ntimeout = 5", "# mine\n[hooks]\ntimeout = 5\n\n[schedule]\nmode = sun\n"),
    (
      "[Schedule]\r\n  Mode: \"off\"  ; why\r\nx = 1\r\n",
      "[Schedule]\r\n  Mode: sun  ; why\r\nx = 1\r\n"
    ),
    (
      "[schedule]\r\nlight-at = 8:00\r\n\r\n# next\r\n[hooks]\r\n",
      "[schedule]\r\nlight-at = 8:00\r\nmode = sun\r\n\r\n# next\r\n[hooks]\r\n"
    ),
    (
      "[schedule]\nmode = off\nmode = fixed\n[general]\nmode = x\n",
      "[schedule]\nmode = off\nmode = sun\n[general]\nmode = x\n"
    ),
  ])
  func onlyTheValueChanges(before: String, after: String) throws {
    #expect(try edit(before, [("mode", "sun")]) == after)
  }

  @Test(arguments: [
    (#""/a #2.png" ; why"#, "/b.png ; why"), ("/a#2.png\r", "/b.png\r"),
    ("# none", "/b.png # none"),
    ("'/a;b'#why", "/b.png #why"), ("~/a#b  # why", "/b.png  # why"),
  ])
  func aPathIsReplacedWholeAndItsCommentStaysOne(before: String, after: String) throws {
    let start = "[desktop]\ndark-wallpaper = "
    #expect(try edit(start + before, [("dark-wallpaper", "/b.png")]) == start + after)
  }

  @Test func typedTextStaysOneValueAndWhatIsTakenOutIsKept() throws {
    let place = "[schedule]\nlatitude = 1\nlongitude = 2\n"
    #expect(
      try edit(place, [("latitude", "5,5 S")])
        == "[schedule]\nlatitude = -5.5\nlongitude = 2\n")
    #expect(
      try edit(place, [("latitude", nil), ("longitude", nil)])
        == "[schedule]\n# latitude = 1\n# longitude = 2\n")
    for changes in [
      [("latitude", "5\n[hooks]")], [("latitude", "91")], [("latitude", nil)],
      [("dark-at", "7:00")],
    ]
      as [ConfigurationEditor.Changes]
    {
      #expect(throws: InputError.self) { try edit(place, changes) }
    }
  }
}
