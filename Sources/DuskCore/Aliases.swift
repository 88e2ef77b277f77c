/// Which ids stand for one app. Each app has a main id, and the others are its aliases.
package struct Aliases: Equatable, Sendable {
  /// From each alias to its main id.
  package private(set) var mainIDs: [AppID: AppID] = [:]
  private var aliases: [AppID: [AppID]] = [:]

  package init() {}

  /// Does nothing if `alias` already stands for an app that has other ids.
  package mutating func add(_ alias: AppID, for app: AppID) {
    let app = main(of: app)
    guard alias != app, mainIDs[alias] == nil, aliases[alias] == nil else { return }
    mainIDs[alias] = app
    aliases[app] = (aliases[app, default: []] + [alias]).sorted()
  }

  package func main(of app: AppID) -> AppID { mainIDs[app] ?? app }

  /// All ids of the app, in the order in which their overrides count: the main one first.
  package func ids(of app: AppID) -> [AppID] {
    let app = main(of: app)
    return [app] + aliases[app, default: []]
  }

  /// The one that counts. `stored` gives that under one id, if there is one.
  package func choice<Choice>(of app: AppID, stored: (AppID) -> Choice?) -> Choice? {
    guard !mainIDs.isEmpty else { return stored(app) }
    return ids(of: app).compactMap(stored).first
  }

  /// The stored choices, by main id.
  package func merging<Choice>(_ stored: [AppID: Choice]) -> [AppID: Choice] {
    stored.keys.reduce(into: [:]) { merged, app in
      merged[main(of: app)] = choice(of: app) { stored[$0] }
    }
  }
}
