import CAdwaita
import DuskBus
import DuskCore
import Linux

/// The apps, each with its picker. Rows are made as the page scrolls to them.
final class AppsPage {
  private static let rowsAtOnce = 10
  private static let searchLabel = translated("Search apps")
  private static let emptyLabel = translated("No apps found")

  private let layout = Layout(
    """
    <object class="AdwPreferencesGroup" id="group">
      <child><object class="GtkSearchEntry" id="search">
        <property name="placeholder-text">\(searchLabel.asMarkup)</property>
        <property name="margin-bottom">12</property>
        <child><object class="GtkShortcutController">
          <property name="propagation-phase">capture</property>
          \(Page.shortcut("Down", "win.first-app"))
        </object></child>
        <accessibility><property name="label">\(searchLabel.asMarkup)</property></accessibility>
      </object></child>
      <child><object class="GtkListBox" id="list">
        <property name="selection-mode">none</property>
        <style><class name="boxed-list"/></style>
        <child><object class="GtkEventControllerFocus" id="focus"/></child>
        <child><object class="GtkEventControllerMotion" id="pointer"/></child>
      </object></child>
      <child><object class="GtkLabel" id="nothing">
        <property name="label">\(emptyLabel.asMarkup)</property>
        <property name="margin-top">24</property>
        <style><class name="dim-label"/></style>
      </object></child>
    </object>
    """)
  private let onPick: (Request) -> Void
  private var rows: [AppRow] = []
  private var rowLimit = rowsAtOnce
  private var installed: [ListedApp] = []
  private var shown: [ListedApp] = []
  private var modes: [AppID: Mode] = [:]
  private var inverted: Set<AppID> = []
  private var canInvert = false
  private var aliases = Aliases()
  private var hasShownDaemonsApps = false
  private var running: [AppID: Verdict] = [:]

  init(onPick: @escaping (Request) -> Void) {
    self.onPick = onPick
    search.on("search-changed") { [unowned self] in
      rowLimit = Self.rowsAtOnce
      arrange()
    }
    search.on("activate") { [unowned self] in
      arrange()
      if let app = shown.first, !search[text: "text"].isEmpty { onPick(.toggle(app.id)) }
    }
    search.on("stop-search") { [unowned self] in search[text: "text"] = "" }
    widget.on("map") { [unowned self] in arrange() }
  }

  var widget: Object { layout["group"] }
  var search: Object { layout["search"] }

  func show(installed: [ListedApp]) {
    self.installed = installed
    arrange()
  }

  func show(_ client: PickerClient?) {
    aliases = client?.aliases ?? Aliases()
    modes = client?.modes ?? [:]
    running = client?.running ?? [:]
    inverted = Set((client?.inversions ?? [:]).keys)
    canInvert = client?.status?.canInvert == true
    layout["list"][flag: "sensitive"] = client?.state != nil
    // No row turns into another app's under a click or a key.
    let isInUse =
      layout["focus"][flag: "contains-focus"] || layout["pointer"][flag: "contains-pointer"]
    if isInUse, hasShownDaemonsApps { fillRows() } else { arrange() }
    hasShownDaemonsApps = !running.isEmpty
  }

  func focusFirstRow() {
    // The search reports a change only after a pause.
    arrange()
    if let row = rows.first { gtk_widget_grab_focus(row.widget.typed()) }
  }

  func showMore() {
    guard rowLimit < shown.count else { return }
    rowLimit += Self.rowsAtOnce
    fillRows()
  }

  private func arrange() {
    guard gtk_widget_get_mapped(widget.typed()) != 0 else { return }
    let prominent = Set(modes.keys).union(running.keys).union(inverted)
    let listed = installed.filter(\.isInMenus)
    let installedIDs = Set(listed.map(\.id))
    // One row for each app, which a search for any of its entries finds.
    let known = listed.filter { aliases.main(of: $0.id) == $0.id }
    let withoutEntry = prominent.union(installedIDs.map(aliases.main(of:)))
      .subtracting(installedIDs).sorted().map(ListedApp.init(id:))
    let text = search[text: "text"]
    let found = Set(
      (installed + withoutEntry).filter { $0.matches(text) }.map { aliases.main(of: $0.id) })
    let matches = (known + withoutEntry).filter { found.contains($0.id) }
    shown =
      matches.filter { prominent.contains($0.id) } + matches.filter { !prominent.contains($0.id) }
    fillRows()
  }

  private func fillRows() {
    let count = min(shown.count, rowLimit)
    while rows.count > count {
      gtk_list_box_remove(layout["list"].opaque, rows.removeLast().widget.typed())
    }
    while rows.count < count {
      let row = AppRow(onPick: onPick)
      gtk_list_box_append(layout["list"].opaque, row.widget.typed())
      rows.append(row)
    }
    for (row, app) in zip(rows, shown) {
      row.show(
        app, mode: modes[app.id] ?? .follow, verdict: running[app.id],
        isInverted: inverted.contains(app.id), canInvert: canInvert)
    }
    layout["list"].isVisible = count > 0
    layout["nothing"].isVisible = count == 0
  }
}
