import DuskBus
import DuskCore

/// Three toggle buttons, named for the modes, that show one stored value.
final class ModePicker {
  private let layout: Layout
  private var isShowing = false

  init(in layout: Layout, onPick: @escaping (Mode) -> Void) {
    self.layout = layout
    for mode in Mode.pickerOrder {
      layout[mode.rawValue].on("toggled") { [weak self] in
        if let self, !isShowing, self.layout[mode.rawValue][flag: "active"] { onPick(mode) }
      }
    }
  }

  /// Their description. `content` gives each button's own properties.
  static func buttons(_ content: (Mode) -> String) -> String {
    Mode.pickerOrder.map { mode in
      let group = mode == .follow ? "" : #"<property name="group">follow</property>"#
      return
        #"<child><object class="GtkToggleButton" id="\#(mode.rawValue)">\#(group)\#(content(mode))</object></child>"#
    }.joined()
  }

  func show(_ mode: Mode) {
    isShowing = true
    layout[mode.rawValue][flag: "active"] = true
    isShowing = false
  }

  func label(for subject: String) {
    for mode in Mode.pickerOrder {
      layout[mode.rawValue].setAccessibleLabel("\(subject): \(mode.label)")
    }
  }
}
