import DuskApps
import DuskCore
import Linux

/// A command of duskctl's that the window runs, and what it tells the user afterwards.
enum SetupTask: String {
  case enable, disable, reset

  private static let removalsShown = 12

  /// Keep the process until it has ended.
  func start(
    environment: Environment, loop: EventLoop,
    then tell: @escaping (_ heading: String, _ text: String) -> Void
  ) -> Process? {
    do {
      let (output, messages) = (try Descriptor.scratchFile(), try Descriptor.scratchFile())
      return try Process(
        [Process.duskctl, rawValue], environment: environment,
        descriptors: [.null(), output, messages], on: loop
      ) { status in
        let notes = Self.lines(of: messages).map { $0.after(prefix: "duskctl: ") ?? $0 }
        let sentences = notes + results(in: Self.lines(of: output))
        let heading =
          status == .exited(0) ? successHeading(hasNews: !sentences.isEmpty) : failureHeading
        tell(heading, sentences.joined(separator: "\n"))
      }
    } catch {
      tell(failureHeading, "\(error)")
      return nil
    }
  }

  private static func lines(of file: Descriptor) -> [String] {
    String(bytes: (try? file.read(limit: 2 << 20)) ?? []).parts("\n")
  }

  /// What was reset, or has to be added by hand. The list of files is for the terminal.
  private func results(in lines: [String]) -> [String] {
    guard self == .reset else {
      return lines.filter { !["Wrote ", "Removed "].contains(where: $0.hasPrefix) }
    }
    let removals = lines.prefix(Self.removalsShown).map { line in
      let app = [
        "app": line.words.first.flatMap { try? AppID($0) }?.description ?? translated("All apps")
      ]
      if line.words.dropFirst().first == "invert" { return translated("Was inverted: {app}", app) }
      return line.words.last == Mode.dark.rawValue
        ? translated("Was dark: {app}", app) : translated("Was light: {app}", app)
    }
    let rest = lines.count - removals.count
    return removals + (rest > 0 ? [translated("Others: {number}", ["number": "\(rest)"])] : [])
  }

  private func successHeading(hasNews: Bool) -> String {
    switch self {
    case .enable: translated("Enabled")
    case .disable: translated("Disabled")
    case .reset where hasNews: translated("These Choices Were Removed")
    case .reset: translated("Every App Follows the System")
    }
  }

  private var failureHeading: String {
    switch self {
    case .enable: translated("Could Not Enable")
    case .disable: translated("Could Not Disable")
    case .reset: translated("Could Not Reset")
    }
  }
}
