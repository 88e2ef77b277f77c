/// A value with a light and a dark variant.
///
///     let icon = Adaptive(light: "sun.png", dark: "moon.png")
///     show(icon[appearance.colorScheme])
public struct Adaptive<Value> {
  private let light: () -> Value
  private let dark: () -> Value

  // A closure is a value too, and must go to the other initializer.
  @_disfavoredOverload
  public init(light: Value, dark: Value) {
    self.light = { light }
    self.dark = { dark }
  }

  /// A closure runs each time its variant is asked for, and never otherwise.
  public init(light: @escaping () -> Value, dark: @escaping () -> Value) {
    self.light = light
    self.dark = dark
  }

  public subscript(scheme: ColorScheme) -> Value { scheme == .dark ? dark() : light() }
}
