import DuskCore

/// What the user chose for an app. `allCases` is in the order for a picker.
///
/// As text and when encoded, it is `follow`, `dark` or `light`.
public enum AppearanceMode: Int, CaseIterable, Identifiable, Sendable {
  case followSystem
  case dark
  case light

  public var id: Int { rawValue }

  /// An English label for a picker.
  public var title: String { core.title }

  /// A freedesktop icon name for a picker.
  public var iconName: String { core.iconName }

  /// The scheme that this mode forces; nil for ``followSystem``.
  public var colorScheme: ColorScheme? { core.scheme.map(ColorScheme.init) }

  // The two have their cases in one order.
  init(_ mode: Mode) { self = Self.allCases.first { $0.core == mode } ?? .followSystem }
  var core: Mode { Mode.allCases[rawValue] }
}

extension AppearanceMode: LosslessStringConvertible {
  /// Takes every spelling that `duskctl set` does.
  public init?(_ description: String) {
    guard let mode = try? Mode(parsing: description) else { return nil }
    self.init(mode)
  }

  public var description: String { core.rawValue }
}

extension AppearanceMode: Codable {
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    let text = try container.decode(String.self)
    do {
      self.init(try Mode(parsing: text))
    } catch {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: error.description)
    }
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(description)
  }
}
