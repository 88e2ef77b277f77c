import DuskCore
import Text

/// The line that keeps a `DesktopSync.Memory`, as in `light dark owed - BreezeLight`.
package struct SyncRecord: Equatable {
  package var memory: DesktopSync.Memory
  /// The user's own colour scheme, on Plasma.
  package var colors: String

  package init(_ memory: DesktopSync.Memory, colors: String) {
    self.memory = memory
    self.colors = colors
  }

  package init?(line: String) {
    let words = line.parts(" ", keepingEmpty: true)
    guard words.count >= 4, let system = SystemScheme(rawValue: words[0]),
      let side = Scheme(rawValue: words[1])
    else { return nil }
    memory = DesktopSync.Memory(system: system)
    memory.side = side
    memory.owesRestore = words[2] == "owed"
    memory.target = Scheme(rawValue: words[3])
    colors = words[4...].joined(separator: " ")
  }

  package var line: String {
    [
      memory.system.rawValue, memory.side.rawValue, memory.owesRestore ? "owed" : "-",
      memory.target?.rawValue ?? "-", colors,
    ].joined(separator: " ").trimmed
  }
}
