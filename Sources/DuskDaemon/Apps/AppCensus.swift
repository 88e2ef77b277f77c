import DBus
import DuskApps
import DuskBus
import DuskCore
import Posix

/// Finds out which apps are on the bus, and how far each obeys. It keeps nothing between two
/// counts, so that an idle daemon need not hear of every connection.
final class AppCensus {
  private static let waitingLimit = 256
  private static let connectionLimit = 4096

  private let connection: Connection
  private let finder: AppFinder
  private let front: () -> BusName?
  private let isPlasma: () -> Bool
  private let overrides: () -> Overrides
  /// Those who ask during a count get the next, since this one may be out of date for them.
  private var waiting: [(call: Invocation, withDetails: Bool)] = []
  private var isCounting = false

  init(
    on connection: Connection, finder: AppFinder, front: @escaping () -> BusName?,
    isPlasma: @escaping () -> Bool, overrides: @escaping () -> Overrides
  ) {
    self.connection = connection
    self.finder = finder
    self.front = front
    self.isPlasma = isPlasma
    self.overrides = overrides
  }

  func answer(_ call: Invocation, withDetails: Bool) {
    guard waiting.count < Self.waitingLimit else { return call.fail(.tooManyLookups) }
    waiting.append((call, withDetails))
    count()
  }

  private func count() {
    guard !isCounting, !waiting.isEmpty else { return }
    isCounting = true
    let calls = waiting
    waiting = []
    listConnections { [self] records in
      examine(records.suffix(Self.connectionLimit), found: []) { [self] found in
        let apps = summarize(found)
        for (call, withDetails) in calls {
          call.reply(.array(of: "a{sv}", apps.map { $0.value(withDetails: withDetails) }))
        }
        isCounting = false
        count()
      }
    }
  }

  private typealias Connected = (name: BusName, record: CallerRecord)
  private typealias Found = (finding: AppFinder.Finding, record: CallerRecord)

  private func listConnections(completion: @escaping ([Connected]) -> Void) {
    guard let portal = front() else {
      var unseen = CallerRecord()
      unseen.predatesFront = true
      return connection.call(.bus, "ListNames") { reply in
        let names = (try? reply.get())?.first?.elements.compactMap(\.busName) ?? []
        completion(names.filter(\.isUnique).map { ($0, unseen) })
      }
    }
    connection.call(Endpoint.front.at(portal), "ListCallers", timeout: .seconds(1)) { reply in
      let pairs = (try? reply.get())?.first?.pairs ?? []
      completion(
        pairs.compactMap { name, value in
          BusName(validating: name).map { ($0, CallerRecord(value)) }
        })
    }
  }

  /// One at a time, so that an app which is starting never queues behind a crowd.
  private func examine(
    _ rest: ArraySlice<Connected>, found: [Found], completion: @escaping ([Found]) -> Void
  ) {
    guard let (name, record) = rest.first else { return completion(found) }
    finder.identify(.connection(name)) { [self] result in
      let more = (try? result.get()).map { [($0, record)] } ?? []
      examine(rest.dropFirst(), found: found + more, completion: completion)
    }
  }

  private func summarize(_ found: [Found]) -> [RunningApp] {
    let adapters = Adapters(beside: Process.executable)
    var apps: [AppID: RunningApp] = [:]
    for connections in Dictionary(grouping: found, by: \.finding.clues.pid).values {
      let finding = connections[0].finding
      let asked = Set(connections.flatMap(\.record.asked))
      guard let identification = finding.identification,
        isApp(finding, identification, hasAsked: !asked.isEmpty)
      else { continue }
      var sighting = Sighting(finding.clues)
      sighting.hasAskedForScheme = asked.contains(.colorScheme)
      sighting.hasAskedForTheme = asked.contains(.gtkTheme)
      sighting.hasAdapter = asked.contains(.paint)
      sighting.predatesFront = connections.contains(where: \.record.predatesFront)
      let canLoadAdapter = finding.clues.toolkit.map(adapters.variables(for:))?.isEmpty == false
      var app = RunningApp(
        id: identification.app,
        reach: sighting.reach(onPlasma: isPlasma(), canLoadAdapter: canLoadAdapter))
      app.process = UInt32(finding.clues.pid)
      app.clue = identification.clue.rawValue
      app.hasAsked = !asked.isEmpty
      app.hasAdapter = sighting.hasAdapter
      app.told = connections.first { !$0.record.asked.isEmpty }?.record.told
      if app.reach < apps[app.id]?.reach ?? .stopped { apps[app.id] = app }
    }
    return apps.values.sorted { $0.id < $1.id }
  }

  /// Most connections are services, which nobody would want in a list of apps.
  private func isApp(_ finding: AppFinder.Finding, _ identification: Identification, hasAsked: Bool)
    -> Bool
  {
    if overrides()[identification.app] != .follow || identification.clue == .run { return true }
    let isOurs = ["duskd", "duskctl"].contains(finding.clues.executable?.baseName)
    guard !isOurs, !CallerKind.isOfDesktop(finding.clues) else { return false }
    return finding.isListed || identification.clue == .sandbox
      || identification.clue == .name && hasAsked && !finding.clues.isService
  }
}
