import DBus
import DuskCore
import DuskFiles
import Linux

/// Makes edits durable off the loop, one save at a time. Edits that arrive during a save share
/// the next.
///
/// An edit is announced once its file is written, and answered once that file is durable. If the
/// save fails in between, the edit is taken back.
final class OverrideStore {
  private static let queueLimit = 16_384

  private struct Write {
    /// Empty for a write that changed nothing, but must wait for those before it.
    let edits: [Overrides.Edit]
    let caller: BusName?
    let completion: (BusError?) -> Void
  }

  /// The overrides as they will be when every accepted edit is saved.
  private(set) var wanted = Overrides()
  var onEdit: (Overrides.Edit) -> Void = { _ in }

  private var durable = Overrides()
  private var isSaving = false
  private var queued: [Write] = []
  private var writers: [BusName: Int] = [:]
  private let file: Shared<OverridesFile>
  private let disk: Background

  init(_ file: OverridesFile, disk: Background) {
    self.file = Shared(file)
    self.disk = disk
  }

  func load() -> Overrides {
    durable = file.withLock { $0.load() }
    wanted = durable
    return durable
  }

  func hasUnansweredWrite(from caller: BusName) -> Bool { writers[caller] != nil }

  /// The edits are saved together.
  func submit(
    _ edits: [Overrides.Edit], from caller: BusName?, completion: @escaping (BusError?) -> Void
  ) {
    guard edits.allSatisfy(wanted.hasRoom(for:)) else {
      return completion(
        BusError(
          .limitsExceeded,
          "At most \(Overrides.appLimit) apps can have an override, and as many an inversion; set some to follow, or to never, first"
        ))
    }
    guard queued.count < Self.queueLimit else {
      return completion(
        BusError(
          .limitsExceeded, "\(Self.queueLimit) changes are waiting for the disk; try again later"))
    }
    let changes = edits.filter { wanted.apply($0) }
    queued.append(Write(edits: changes, caller: caller, completion: completion))
    if let caller { writers[caller, default: 0] += 1 }
    saveQueued()
  }

  /// For what the clock or the desktop's switch has decided, which stands even if the disk refuses.
  func impose(_ session: SessionOverride) -> Overrides.Edit {
    let edit = Overrides.Edit.session(session)
    if durable.session == wanted.session { durable.apply(edit) }
    submit([edit], from: nil) { _ in }
    return edit
  }

  private func saveQueued() {
    guard !isSaving, !queued.isEmpty else { return }
    let writes = queued
    queued = []
    guard writes.contains(where: { !$0.edits.isEmpty }) else { return answer(writes, nil) }
    isSaving = true
    let announce = disk.callback { [unowned self] (isWritten: Bool) in
      if isWritten { writes.flatMap(\.edits).forEach(onEdit) }
    }
    disk.run { [file, wanted, durable] () -> (error: InputError, wasAnnounced: Bool)? in
      file.withLock { file in
        var isWritten = false
        do throws(InputError) {
          try file.save(wanted) {
            isWritten = true
            announce(true)
          }
          return nil
        } catch {
          if !isWritten { announce(false) }
          // A failure after the rename would leave the refused edits for the next start to find.
          if isWritten, file.peek() == wanted { try? file.save(durable) }
          return (error, isWritten)
        }
      }
    } then: { [unowned self, wanted] failure in
      isSaving = false
      if let failure { return takeBack(writes, failure.error, wereAnnounced: failure.wasAnnounced) }
      durable = wanted
      answer(writes, nil)
      saveQueued()
    }
  }

  private func takeBack(_ writes: [Write], _ error: InputError, wereAnnounced: Bool) {
    Log.error("a change was not saved: \(error)")
    // The queued edits were worked out on top of the failed ones.
    let failed = writes + queued
    wanted = durable
    queued = []
    for edit in writes.flatMap(\.edits) where wereAnnounced { onEdit(durable.inverse(of: edit)) }
    answer(failed, BusError(.ioError, "Nothing was changed: \(error)"))
  }

  private func answer(_ writes: [Write], _ error: BusError?) {
    for write in writes {
      if let caller = write.caller, let count = writers[caller] {
        writers[caller] = count > 1 ? count - 1 : nil
      }
      write.completion(error)
    }
  }
}
