extension Array where Element: Equatable {
  /// The first of each, in order. For short lists.
  package var withoutRepeats: Self { reduce(into: []) { if !$0.contains($1) { $0.append($1) } } }
}
