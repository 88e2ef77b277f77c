import DuskBus
import DuskFiles
import Linux

/// The drop-in of release 1.1, under which a restart of the portal ends the apps that it has opened.
struct FrontDropIn: Migration {
  private let path: String

  init(_ folders: Folders) { path = FrontFiles(folders).dropIn }

  var isDue: Bool { outdatedText != nil }

  func run(with files: UserFiles) -> [any Error] {
    [outdatedText].compactMap { $0 }
      .attemptEach { try files.create(path, $0 + OpenedApps.unitLine + "\n") }
  }

  /// One that the user has edited is theirs.
  private var outdatedText: String? {
    guard let text = UserFiles.uneditedText(of: path), !Files.isManaged(path) else { return nil }
    return text.contains(text: OpenedApps.unitLine) ? nil : text
  }
}
