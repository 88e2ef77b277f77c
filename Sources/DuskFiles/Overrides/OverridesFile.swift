import DuskCore
import Linux

/// The overrides on disk. Nothing that is found there is ever destroyed unread.
package struct OverridesFile: Sendable {
  /// Room for the most apps with the longest ids.
  private static let sizeLimit = 4 << 20

  private let path: String
  /// Whether the file at the path still has to be set aside before a save may replace it.
  private var isSuspect = false

  package init(_ folders: Folders) { path = folders.state + "/duskd/overrides" }

  /// What is stored, without repairing or reporting anything.
  package func peek() -> Overrides? {
    (try? Files.read(path, limit: Self.sizeLimit)).map { OverridesFormat.decode($0).overrides }
  }

  /// Returns what can be read. A damaged file is set aside, and a clean one takes its place.
  package mutating func load() -> Overrides {
    Replacement.removeLeftovers(of: path)
    var overrides = Overrides()
    let fault: String
    do {
      let contents = OverridesFormat.decode(try Files.read(path, limit: Self.sizeLimit))
      overrides = contents.overrides
      if contents.isNewer {
        Log.warning(newerFormat.description)
        // Should a save not recognise it, the file is at least kept.
        isSuspect = true
        return overrides
      }
      if let mode = contents.unknownModes.first {
        Log.warning("\(path): the unknown mode \(mode.quoted) reads as follow")
      }
      guard contents.isDamaged else { return overrides }
      fault = contents.damagedLines.first.map { "at line \($0)" } ?? "no format line"
    } catch {
      guard !error.isMissingFile else { return overrides }
      fault = error.description
    }
    Log.warning("\(path) is damaged (\(fault)); keeping \(overrides.apps.count) app overrides")
    isSuspect = true
    do {
      try save(overrides)
    } catch {
      Log.error("\(error)")
    }
    return overrides
  }

  /// Calls `onWritten` once the disk has taken the bytes, and returns once they are durable.
  package mutating func save(_ overrides: Overrides, onWritten: () -> Void = {}) throws(InputError)
  {
    do {
      if isSuspect, isNewer { throw newerFormat }
      let replacement = try Replacement(OverridesFormat.encode(overrides), for: path, mode: 0o600)
      if isSuspect { try setAside() }
      onWritten()
      // A newer duskd may have been here since. That is too rare to hold up the signal for.
      isSuspect = isNewer
      if isSuspect { throw newerFormat }
      try replacement.commit(durably: true)
    } catch let error as InputError {
      throw error
    } catch {
      throw InputError("\(error). Free some space, or check the folder's permissions")
    }
  }

  private var isNewer: Bool {
    (try? Files.openRegular(path).read(limit: 4096)).map(OverridesFormat.isNewer) ?? false
  }

  private func setAside() throws(SystemError) {
    let damaged = Files.destination(of: path)
    guard Files.exists(damaged) else { return }
    Log.warning("set the damaged file aside as \(try Files.keepAside(damaged))")
  }

  private var newerFormat: InputError {
    InputError(
      "\(path) was written by a newer duskd and will not be overwritten. "
        + "Upgrade duskd, or move that file away")
  }
}
