import DuskBus
import DuskCore

/// Toggle buttons that show one stored value: one for each mode, named for that, and any more.
final class ModePicker {
  private let layout: Layout
  private var isShowing = false

  init(in layout: Layout, more: [String] = [], onPick: @escaping (_ id: String) -> Void) {
    self.layout = layout
    for id in Mode.pickerOrder.map(\.rawValue) + more {
      layout[id].on("toggled") { [weak self] in
        if let self, !isShowing, self.layout[id][flag: "active"] { onPick(id) }
      }
    }
  }

  /// The description of one. `content` is its own properties.
  static func button(_ id: String, _ content: String) -> String {
    let group = id == Mode.follow.rawValue ? "" : #"<property name="group">follow</property>"#
    return
      #"<child><object class="GtkToggleButton" id="\#(id)">\#(group)\#(content)</object></child>"#
  }

  func show(_ id: String) {
    isShowing = true
    layout[id][flag: "active"] = true
    isShowing = false
  }

  func label(for subject: String) {
    for mode in Mode.pickerOrder {
      layout[mode.rawValue].setAccessibleLabel("\(subject): \(mode.label)")
    }
  }
}
