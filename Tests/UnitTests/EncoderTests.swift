import DBus
import Testing

@Suite struct EncoderTests {
  @Test func everyTypeSurvivesAMessage() throws {
    let values: [Value] = [
      .byte(1), .bool(true), .int16(-2), .uint16(3), .int32(-4), .uint32(5), .int64(.min),
      .uint64(.max), .double(0.5), .string("é"), .objectPath("/a"), .signature("a{sv}"),
      .array(of: "(ii)", []), .structure([.variant(.strings(["a"]))]), .variants([("k", .byte(0))]),
    ]
    #expect(try Message.call(.bus, "Test", values).arguments() == values)
  }

  @Test(arguments: [
    Value.string("a\0b"), .signature("a"), .structure([]), .array(of: "s", [.byte(1)]),
    .array(of: "", []), .array(of: "ss", []), .entry(.byte(1), .byte(2)),
    .variant(.structure([])), .variants([("k", .string("\0"))]),
  ])
  func refusesWhatLibdbusWouldAbortOn(value: Value) {
    #expect(throws: BusError.self) { try Message.call(.bus, "Test", [value]) }
  }

  @Test func namesAreValidated() {
    #expect(BusName(validating: "no-dot") == nil)
    #expect(ObjectPath(validating: "/a/") == nil)
    #expect(MemberName(validating: "Ping\0x") == nil)
    #expect(InterfaceName(validating: "a.b") != nil)
  }
}
