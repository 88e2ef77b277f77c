import Linux
import Testing

@Suite struct OneAtATimeTests {
  @Test func ofTheJobsThatWaitOnlyTheLastRuns() {
    let jobs = OneAtATime()
    var started: [Int] = []
    var finish = {}
    for number in 1...3 {
      jobs.run { done in
        started.append(number)
        finish = done
      }
    }
    #expect(started == [1])
    finish()
    #expect(started == [1, 3] && !jobs.isIdle)
    finish()
    #expect(started == [1, 3] && jobs.isIdle)
  }

  @Test func aJobMayEndAtOnceAndAskForAnother() {
    let jobs = OneAtATime()
    var steps: [String] = []
    jobs.run { done in
      jobs.run { done in
        steps.append("second")
        done()
      }
      steps.append("first")
      done()
    }
    #expect(steps == ["first", "second"] && jobs.isIdle)
  }
}
