import Linux

/// An app's stored mode, as SwiftUI's `@AppStorage` would give it. Every copy with the same id,
/// in any process, is bound to the same value.
///
///     @AppearanceStorage("org.example.Editor") var mode
///     mode = .dark
///
/// An assignment reads back at once and is stored in the background. If that fails, the value
/// returns to the stored one; `try await $mode.setMode(.dark)` waits, and says why.
@MainActor @propertyWrapper
public struct AppearanceStorage {
  private struct Shared {
    weak var appearance: Appearance?
  }

  private static var shared: [String: Shared] = [:]

  /// The ``Appearance`` that all copies in this process share. With an invalid id it follows
  /// nothing, and its `setMode` throws.
  public let projectedValue: Appearance

  public init(_ appID: String) { self.init(appID, environment: .current) }

  package init(_ appID: String, environment: Environment) {
    Self.shared = Self.shared.filter { $0.value.appearance != nil }
    projectedValue =
      Self.shared[appID]?.appearance ?? Appearance(starting: appID, environment: environment)
    Self.shared[appID] = Shared(appearance: projectedValue)
  }

  public var wrappedValue: AppearanceMode {
    get { projectedValue.requestedMode ?? projectedValue.mode }
    nonmutating set { projectedValue.setMode(newValue) { _ in } }
  }
}
