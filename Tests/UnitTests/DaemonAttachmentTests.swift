import Testing

@testable import DuskFront

@Suite struct DaemonAttachmentTests {
  typealias Step = (second: Int, event: DaemonAttachment.Event, action: DaemonAttachment.Action?)

  let again = DaemonAttachment.Action.attach(startingDaemon: false)
  let silent = DaemonAttachment.Action.standDown(reason: "the daemon has not answered for 3 s")
  let start: [Step] = [
    (0, .daemonChanged(to: ":1.1"), nil), (0, .portalStarted, .attach(startingDaemon: true)),
  ]

  func run(_ steps: [Step]) -> DaemonAttachment {
    var attachment = DaemonAttachment()
    for (second, event, action) in start + steps {
      #expect(attachment.handle(event, at: .seconds(second)) == action, "\(event) at \(second)")
    }
    return attachment
  }

  @Test func aDaemonThatIsAwayIsTrustedForAWhile() {
    let restarting: [Step] = [
      (0, .tableCame, nil), (1, .daemonChanged(to: nil), nil), (3, .timePassed, nil),
    ]
    #expect(run(restarting).appliesTable && !run(restarting).isAttached)
    #expect(
      run(restarting + [(3, .daemonChanged(to: ":1.2"), again), (3, .tableCame, nil)]).isAttached)
    let gone = run(restarting + [(4, .timePassed, .standDown(reason: "the daemon has stopped"))])
    #expect(!gone.appliesTable && gone.deadline == nil)
  }

  @Test func aDaemonThatHangsIsAskedOnceAndTakenBackWhenItSpeaks() {
    let attachment = run([
      (0, .tableCame, nil), (9, .timePassed, nil), (9, .daemonNeeded, .ping),
      (10, .daemonNeeded, nil),
      (12, .timePassed, silent), (20, .daemonSpoke, again), (20, .daemonSpoke, nil),
      (20, .tableCame, nil),
    ])
    #expect(attachment.isAttached && attachment.deadline == nil)
  }

  @Test func aRefusalIsRetriedThreeTimesAndThenOnAnInvitation() {
    let refusal = DaemonAttachment.Event.attachFailed(reason: "busy")
    let refused: [Step] =
      [(0, refusal, .standDown(reason: "the daemon cannot be reached: busy"))]
      + (1...3).flatMap { [($0, .timePassed, again), ($0, refusal, nil)] }
    #expect(run(refused).deadline == nil)
    #expect(run(refused + [(60, .invited, again), (60, .tableCame, nil)]).isAttached)
  }
}
