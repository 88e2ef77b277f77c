import DuskBus
import DuskCore
import Testing

@Suite struct ReadQueueTests {
  @Test func aReadOverrulesTheSignalThatCausedIt() {
    var queue = ReadQueue()
    #expect(queue.requestRead(signalled: .dark) == [.read] && queue.hasUnconfirmedSignal)
    #expect(queue.readFinished(.light) == [.believe(.light)] && !queue.hasUnconfirmedSignal)
  }

  @Test func aBurstCostsOneMoreReadAndItsStaleAnswerIsDropped() {
    var queue = ReadQueue()
    #expect(queue.requestRead() == [.read])
    for scheme in SystemScheme.allCases { #expect(queue.requestRead(signalled: scheme) == []) }
    #expect(queue.readFinished(.dark) == [.read])
    #expect(queue.readFinished(.light) == [.believe(.light)])
  }

  @Test func theSignalCountsWhenTheReadFailsOrIsSlow() {
    var queue = ReadQueue()
    _ = queue.requestRead(signalled: .dark)
    #expect(queue.patienceEnded() == [.believe(.dark)])
    #expect(queue.patienceEnded() == [])
    #expect(queue.readFinished(nil) == [.believe(.dark)])
    _ = queue.requestRead()
    #expect(queue.patienceEnded() == [])
    #expect(queue.readFinished(nil) == [.giveUp])
  }
}
