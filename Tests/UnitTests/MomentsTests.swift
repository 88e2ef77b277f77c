import DuskCore
import Testing

@Suite struct MomentsTests {
  func automatic(_ scheme: Scheme?, battery: Bool? = nil) -> Automatic {
    Automatic(scheduled: scheme.map { Scheduled($0, until: nil) }, isOnBattery: battery)
  }

  /// Returns whether it waits, and whether the choice ends.
  func step(
    from: Automatic, to: Automatic, _ session: SessionOverride = .init(.follow),
    mayWait: Bool = true
  ) -> [Bool] {
    var moments = Moments()
    _ = moments.advance(to: from, session: .init(.follow), fallback: .light, mayWait: true)
    #expect(moments.applied == from)
    let verdict = moments.advance(to: to, session: session, fallback: .light, mayWait: mayWait)
    #expect(moments.applied == (verdict.awaitsPause ? from : to))
    return [verdict.awaitsPause, verdict.endsHold]
  }

  @Test func aChoiceEndsAtALoginWhereTheNightLightHasCaughtUpWithIt() {
    let held = SessionOverride(.dark, heldSince: 1)
    #expect(step(from: automatic(nil), to: automatic(.dark), held) == [false, true])
    #expect(step(from: automatic(nil), to: automatic(.light), held) == [false, false])
    #expect(step(from: automatic(nil), to: automatic(.dark), .init(.dark)) == [false, false])
  }

  @Test func onlyASwitchThatWouldShowWaits() {
    #expect(step(from: automatic(.light), to: automatic(.dark)) == [true, false])
    #expect(step(from: automatic(.light), to: automatic(.dark), mayWait: false) == [false, false])
    #expect(step(from: automatic(.light), to: automatic(.dark), .init(.light)) == [false, false])
    #expect(
      step(from: automatic(.dark, battery: false), to: automatic(.dark, battery: true)) == [
        false, false,
      ])
    #expect(
      step(from: automatic(nil, battery: true), to: automatic(nil, battery: false)) == [
        true, false,
      ])
    #expect(step(from: automatic(nil), to: automatic(.dark)) == [false, false])
  }

  @Test func aFlipHoldsUntilTheNextSwitch() {
    let held = SessionOverride(.light, heldSince: 1)
    #expect(step(from: automatic(.dark), to: automatic(.light), held) == [false, true])
    #expect(
      step(from: automatic(nil, battery: true), to: automatic(nil, battery: false), held) == [
        false, true,
      ])
    #expect(
      step(from: automatic(.dark, battery: true), to: automatic(.light, battery: true), held) == [
        false, false,
      ])
    #expect(step(from: automatic(.dark), to: automatic(nil), held) == [false, false])
  }
}
