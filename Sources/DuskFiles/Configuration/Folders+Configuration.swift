import Linux

extension Folders {
  /// The first that exists is in force.
  package var configurationFiles: [String] { allConfig.map { $0 + "/duskd/duskd.conf" } }
  package var hooks: String { config + "/duskd/hooks.d" }
  package var placeCache: String { cache + "/duskd/place" }
}
