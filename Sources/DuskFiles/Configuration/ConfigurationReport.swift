import Linux

/// A configuration file, as far as it could be understood.
package struct ConfigurationReport {
  private static let sizeLimit = 256 << 10

  /// Nil if there is no file, which is fine.
  package let path: String?
  /// Not to be used if there are errors.
  package private(set) var configuration = Configuration()
  /// Each starts with the path and the line.
  package private(set) var errors: [String] = []
  package private(set) var warnings: [String] = []

  /// The file in force: the first that exists.
  package init(_ folders: Folders) {
    self.init(path: folders.configurationFiles.first(where: Files.exists), home: folders.home)
  }

  package init(path: String?, home: String) {
    self.path = path
    guard let path else { return }
    do {
      let parser = ConfigurationParser(try Files.read(path, limit: Self.sizeLimit), home: home)
      configuration = parser.configuration
      errors = parser.errors.map { "\(path):\($0.line): \($0.text)" }
      warnings = parser.warnings.map { "\(path):\($0.line): \($0.text)" }
    } catch {
      errors = [error.description]
    }
  }
}
