import DBus
import DuskCore
import Linux

/// Exports a `Menu` as com.canonical.dbusmenu.
final class MenuObject {
  static let endpoint = Endpoint(
    name: Tray.name, path: "/MenuBar", interface: "com.canonical.dbusmenu")

  var onChoice: (Menu.Choice) -> Void = { _ in }

  private let connection: Connection
  private var menu = Menu()
  private var revision: UInt32 = 0

  init(on connection: Connection) {
    self.connection = connection
    connection.export(interface, at: Self.endpoint.path)
  }

  func update(by change: (inout Menu) -> Void) {
    let before = menu.root
    change(&menu)
    guard menu.root != before else { return }
    revision &+= 1
    // Some panels keep the properties of items that they know, whatever a new layout says.
    let known = Dictionary(before.all.map { ($0.id, $0.properties) }) { first, _ in first }
    let changed = menu.root.all.filter { known[$0.id] != nil && known[$0.id] != $0.properties }
    connection.emit(
      Self.endpoint, "ItemsPropertiesUpdated",
      [Self.properties(of: changed, named: []), .array(of: "(ias)", [])])
    connection.emit(Self.endpoint, "LayoutUpdated", [.uint32(revision), .int32(0)])
  }

  private var interface: Interface {
    Interface(
      Self.endpoint.interface,
      methods: [
        .init(
          "GetLayout", in: ["parentId": "i", "recursionDepth": "i", "propertyNames": "as"],
          out: ["revision": "u", "layout": "(ia{sv}av)"], handler: getLayout),
        .init(
          "GetGroupProperties", in: ["ids": "ai", "propertyNames": "as"],
          out: ["properties": "a(ia{sv})"], handler: getGroupProperties),
        .init(
          "GetProperty", in: ["id": "i", "name": "s"], out: ["value": "v"], handler: getProperty),
        .init("Event", in: ["id": "i", "eventId": "s", "data": "v", "timestamp": "u"]) {
          [unowned self] call, arguments in
          try handle(arguments)
          call.reply()
        },
        .init("EventGroup", in: ["events": "a(isvu)"], out: ["idErrors": "ai"]) {
          [unowned self] call, arguments in
          let unknown = arguments[0].elements.filter { (try? handle($0.elements)) == nil }
          call.reply(.array(of: "i", unknown.map { $0.elements[0] }))
        },
        .init("AboutToShow", in: ["id": "i"], out: ["needUpdate": "b"]) { call, _ in
          call.reply(.bool(false))
        },
        .init(
          "AboutToShowGroup", in: ["ids": "ai"], out: ["updatesNeeded": "ai", "idErrors": "ai"]
        ) { call, _ in
          call.reply(.array(of: "i", []), .array(of: "i", []))
        },
      ],
      properties: [
        .init("Version", constant: .uint32(3)), .init("TextDirection", constant: .string("ltr")),
        .init("Status", constant: .string("normal")),
        .init("IconThemePath", constant: .strings([])),
      ],
      signals: [
        "ItemsPropertiesUpdated": ["updatedProps": "a(ia{sv})", "removedProps": "a(ias)"],
        "LayoutUpdated": ["revision": "u", "parent": "i"],
      ])
  }

  private func getLayout(_ call: Invocation, _ arguments: [Value]) throws {
    let depth = Int(arguments[1].int32 ?? -1)
    call.reply(
      .uint32(revision), try item(arguments[0]).layout(depth: depth, names: arguments[2].elements))
  }

  private func getGroupProperties(_ call: Invocation, _ arguments: [Value]) {
    let ids = Set(arguments[0].elements.compactMap(\.int32))
    let items = menu.root.all.filter { ids.isEmpty || ids.contains($0.id) }
    call.reply(Self.properties(of: items, named: arguments[1].elements))
  }

  private func getProperty(_ call: Invocation, _ arguments: [Value]) throws {
    guard let value = try item(arguments[0]).properties[arguments[1].string ?? ""] else {
      throw BusError(.invalidArguments, "That item has no such property")
    }
    call.reply(.variant(value))
  }

  private func handle(_ event: [Value]) throws {
    if let choice = try item(event[0]).choice, event[1] == .string("clicked") { onChoice(choice) }
  }

  private func item(_ id: Value) throws -> Menu.Item {
    guard let item = menu.root.all.first(where: { $0.id == id.int32 }) else {
      throw BusError(.invalidArguments, "There is no such menu item; call GetLayout again")
    }
    return item
  }

  private static func properties(of items: [Menu.Item], named names: [Value]) -> Value {
    .array(of: "(ia{sv})", items.map { .structure([.int32($0.id), $0.properties(named: names)]) })
  }
}
