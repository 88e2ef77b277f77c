import DBus
import DuskBus
import DuskCore
import Linux

/// The picker, as a tree of dbusmenu items.
struct Menu: Equatable {
  struct App: Equatable {
    let id: AppID
    let name: String
    let mode: Mode
  }

  enum Choice: Equatable {
    case set(Mode, for: AppID?)
    case openSettings, quit
  }

  struct Item: Equatable {
    let id: Int32
    var properties: [String: Value] = [:]
    var children: [Item] = []
    var choice: Choice?

    var all: [Item] { [self] + children.flatMap(\.all) }

    /// No names means all of them.
    func properties(named names: [Value]) -> Value {
      let wanted = properties.filter { names.isEmpty || names.contains(.string($0.key)) }
      return .variants(wanted.sorted { $0.key < $1.key })
    }

    /// A negative depth has no end.
    func layout(depth: Int, names: [Value]) -> Value {
      let below = depth == 0 ? [] : children.map { $0.layout(depth: depth - 1, names: names) }
      return .structure([
        .int32(id), properties(named: names), .array(of: "v", below.map(Value.variant)),
      ])
    }
  }

  private(set) var root = Item(id: 0)
  /// An app keeps its item numbers, so that a click in a menu that is out of date cannot hit another.
  private var firstIDs: [AppID: Int32] = [:]
  private var nextID: Int32 = 10

  /// The session's state is nil while the daemon is away.
  mutating func show(_ session: State?, apps: [App], hasSchedule: Bool, hasSettings: Bool) {
    let submenu = ["children-display": Value.string("submenu")]
    let notice = Value.label(session?.explanation ?? translated("duskd is not running"))
    root = Item(id: 0, properties: submenu)
    root.children = session.map { Self.radioItems(for: nil, selected: $0.mode, after: 0) } ?? []
    if hasSchedule, session != nil {
      root.children[0].properties["label"] = .label(translated("Follow Schedule"))
    }
    if session == nil || hasSchedule || session?.overrideUntil != nil {
      root.children.append(Item(id: 6, properties: ["label": notice, "enabled": .bool(false)]))
    }
    if !apps.isEmpty {
      root.children.append(Item(id: 4, properties: ["type": .string("separator")]))
    }
    let known = firstIDs
    firstIDs = [:]
    for app in apps {
      if known[app.id] == nil { nextID &+= 4 }
      let id = known[app.id] ?? nextID
      firstIDs[app.id] = id
      var item = Item(id: id, properties: submenu)
      item.properties["label"] = .label(app.name)
      item.children = Self.radioItems(for: app.id, selected: app.mode, after: id)
      root.children.append(item)
    }
    root.children.append(Item(id: 7, properties: ["type": .string("separator")]))
    if hasSettings {
      root.children.append(
        Item(id: 8, properties: ["label": .label(translated("Settings…"))], choice: .openSettings))
    }
    root.children.append(
      Item(id: 9, properties: ["label": .label(translated("Quit"))], choice: .quit))
  }

  private static func radioItems(for app: AppID?, selected: Mode, after id: Int32) -> [Item] {
    Mode.allCases.enumerated().map { index, mode in
      Item(
        id: id &+ 1 &+ Int32(index),
        properties: [
          "label": .label(mode.label), "toggle-type": .string("radio"),
          "toggle-state": .int32(mode == selected ? 1 : 0),
        ], choice: .set(mode, for: app))
    }
  }
}

extension Value {
  /// A single underscore would mark a mnemonic.
  fileprivate static func label(_ text: String) -> Value {
    .string(text.escaping(["_": "__", "\0": ""]))
  }
}
