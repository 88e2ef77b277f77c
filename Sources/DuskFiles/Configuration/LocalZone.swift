import DuskCore
import Linux

/// The local time zone's file, and the city that it is named for.
package struct LocalZone {
  package let file: String
  private let database: String

  package init(_ environment: Environment) {
    let database = environment["TZDIR"] ?? "/usr/share/zoneinfo"
    let name = environment["TZ"].map { $0.after(prefix: ":") ?? $0 }
    file = name.map { $0.hasPrefix("/") ? $0 : "\(database)/\($0)" } ?? "/etc/localtime"
    self.database = database
  }

  package var place: Place? {
    let table = (Files.text(database + "/zone.tab") ?? "").parts("\n")
    func place(of zone: String) -> Place? {
      let row = table.lazy.map { $0.parts("\t") }.first { $0.count > 2 && $0[2] == zone }
      return row.flatMap { Self.place(iso6709: $0[1]) }
    }
    if let found = names.lazy.compactMap(place).first { return found }
    // zone.tab has no old names, such as Asia/Calcutta.
    let links = (Files.text(database + "/tzdata.zi") ?? "").parts("\n").filter {
      $0.hasPrefix("L ")
    }
    return links.map(\.words).first { $0.count == 3 && $0[2] == names.first }.flatMap {
      place(of: $0[1])
    }
  }

  package var city: String? { names.first?.baseName.escaping(["_": " "]) }

  /// The nearest name comes first: Europe/Oslo may itself be a link to Europe/Berlin.
  private var names: [String] {
    var paths = [file]
    while paths.count < 8, let last = paths.last, let target = Files.linkTarget(last) {
      paths.append(target.hasPrefix("/") ? target : "\(last.parentPath)/\(target)")
    }
    let names = paths.compactMap { path -> String? in
      let parts = path.parts("/")
      let root = parts.lastIndex { ["zoneinfo", "posix", "right", database.baseName].contains($0) }
      return root.map { parts[($0 + 1)...].joined(separator: "/") }
    }
    guard names.isEmpty, file == "/etc/localtime" else { return names }
    return Files.text("/etc/timezone")?.words ?? []
  }

  /// ±DDMM±DDDMM, or the same with seconds.
  package static func place(iso6709 text: String) -> Place? {
    let bytes = Array(text.utf8)
    guard bytes.count == 11 || bytes.count == 15 else { return nil }
    func angle(_ field: ArraySlice<UInt8>) -> Double? {
      guard let number = Int(String(bytes: field) + (bytes.count == 11 ? "00" : "")) else {
        return nil
      }
      return Double(number / 10_000) + Double(number / 100 % 100) / 60 + Double(number % 100) / 3600
    }
    guard let north = angle(bytes[..<(bytes.count / 2)]),
      let east = angle(bytes[(bytes.count / 2)...])
    else { return nil }
    return Place(latitude: north, longitude: east)
  }
}

extension Place {
  /// The line of the cache file.
  package init?(cached text: String?) {
    let numbers = text?.words.compactMap(Double.init) ?? []
    guard numbers.count == 2 else { return nil }
    self.init(latitude: numbers[0], longitude: numbers[1])
  }

  /// To about a kilometre, which is seconds of sunset.
  package var cached: String {
    "\((latitude * 100).rounded() / 100) \((longitude * 100).rounded() / 100)"
  }
}
