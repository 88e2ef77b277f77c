import DuskFiles
import Linux

/// Binds a page's controls to duskd.conf.
final class ConfigurationForm {
  let layout: Layout
  let folders: Folders
  private(set) var configuration = Configuration()
  /// Sets the controls. It gets the configuration that they showed before, unless they have just
  /// changed it themselves.
  var onShow: (_ former: Configuration?) -> Void = { _ in }

  private let onFailure: (String) -> Void
  private var watcher: PathWatcher?
  private var isShowing = false

  /// The first group has the id `group`.
  init(
    _ groups: [String], environment: Environment, loop: EventLoop,
    onFailure: @escaping (String) -> Void
  ) {
    layout = Rows.page(groups)
    folders = environment.folders
    self.onFailure = onFailure
    watcher = try? PathWatcher(
      folders.configurationFiles + [Enablement.enabled.marker(in: folders)], on: loop
    ) {
      [unowned self] in show()
    }
  }

  func bind(
    _ id: String, _ signal: String, _ changes: @escaping (Object) -> ConfigurationEditor.Changes
  ) {
    layout[id].on(signal) { [unowned self] in
      if !isShowing { apply(changes(layout[id])) }
    }
  }

  func apply(_ changes: ConfigurationEditor.Changes) {
    guard !changes.isEmpty else { return }
    do { try ConfigurationEditor(folders).apply(changes) } catch { onFailure("\(error)") }
    show(isOwnChange: true)
  }

  func show(isOwnChange: Bool = false) {
    isShowing = true
    defer { isShowing = false }
    let former = configuration
    configuration = ConfigurationReport(folders).configuration
    let obstacle = ConfigurationEditor(folders).obstacle
    layout["group"][text: "description"] = obstacle?.asMarkup ?? ""
    layout["page"][flag: "sensitive"] = obstacle == nil
    onShow(isOwnChange ? nil : former)
  }
}
