import CAdwaita

/// A GObject, through its properties and signals. It does not own the object.
struct Object: Equatable {
  private final class Handler {
    let run: (UnsafePointer<GValue>) -> Void
    init(_ run: @escaping (UnsafePointer<GValue>) -> Void) { self.run = run }
  }

  private let pointer: UnsafeMutableRawPointer

  init(_ pointer: UnsafeMutableRawPointer) { self.pointer = pointer }

  /// As whichever struct a C function wants.
  func typed<Struct>() -> UnsafeMutablePointer<Struct> {
    pointer.assumingMemoryBound(to: Struct.self)
  }

  var opaque: OpaquePointer { OpaquePointer(pointer) }

  subscript(flag name: String) -> Bool {
    get { withValue(of: name) { g_value_get_boolean($0) != 0 } }
    nonmutating set {
      if self[flag: name] != newValue { change(name) { g_value_set_boolean($0, newValue ? 1 : 0) } }
    }
  }

  subscript(text name: String) -> String {
    get { withValue(of: name) { g_value_get_string($0).map { String(cString: $0) } ?? "" } }
    nonmutating set {
      if self[text: name] != newValue { change(name) { g_value_set_string($0, newValue) } }
    }
  }

  subscript(index name: String) -> Int {
    get { withValue(of: name) { Int(g_value_get_uint($0)) } }
    nonmutating set { change(name) { g_value_set_uint($0, guint(newValue)) } }
  }

  subscript(number name: String) -> Double {
    get { withValue(of: name) { g_value_get_double($0) } }
    nonmutating set { change(name) { g_value_set_double($0, newValue) } }
  }

  var isVisible: Bool {
    get { self[flag: "visible"] }
    nonmutating set { self[flag: "visible"] = newValue }
  }

  /// For as long as the object lives. The signal's arguments are left out.
  func on(_ signal: String, _ handler: @escaping () -> Void) { connect(signal) { _ in handler() } }

  func onResponse(_ handler: @escaping (GtkResponseType) -> Void) {
    connect("response") { handler(GtkResponseType(g_value_get_int($0 + 1))) }
  }

  private func connect(_ signal: String, _ handler: @escaping (UnsafePointer<GValue>) -> Void) {
    guard let closure = g_closure_new_simple(guint(MemoryLayout<GClosure>.size), nil) else {
      return
    }
    let data = Unmanaged.passRetained(Handler(handler)).toOpaque()
    g_closure_set_meta_marshal(closure, data) { _, _, _, values, _, data in
      if let data, let values {
        Unmanaged<Handler>.fromOpaque(data).takeUnretainedValue().run(values)
      }
    }
    g_closure_add_finalize_notifier(closure, data) { data, _ in
      if let data { Unmanaged<Handler>.fromOpaque(data).release() }
    }
    g_signal_connect_closure(pointer, signal, closure, 0)
  }

  /// To an action map.
  func addAction(_ name: String, _ handler: @escaping () -> Void) {
    let action = Object(UnsafeMutableRawPointer(g_simple_action_new(name, nil)))
    action.on("activate", handler)
    g_action_map_add_action(opaque, action.opaque)
    g_object_unref(action.pointer)
  }

  /// What a screen reader calls it.
  func setAccessibleLabel(_ text: String) {
    var property = GTK_ACCESSIBLE_PROPERTY_LABEL
    var value = GValue()
    gtk_accessible_property_init_value(property, &value)
    g_value_set_string(&value, text)
    gtk_accessible_update_property_value(opaque, 1, &property, &value)
    g_value_unset(&value)
  }

  private func withValue<Result>(of name: String, _ body: (UnsafeMutablePointer<GValue>) -> Result)
    -> Result
  {
    var value = GValue()
    g_object_get_property(typed(), name, &value)
    defer { g_value_unset(&value) }
    return body(&value)
  }

  private func change(_ name: String, _ fill: (UnsafeMutablePointer<GValue>) -> Void) {
    withValue(of: name) { value in
      fill(value)
      g_object_set_property(typed(), name, value)
    }
  }
}

/// The objects of a GtkBuilder description, which it keeps alive.
final class Layout {
  private let builder: OpaquePointer

  init(_ objects: String) {
    builder = gtk_builder_new_from_string("<interface>\(objects)</interface>", -1)
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(builder)) }

  subscript(id: String) -> Object { Object(gtk_builder_get_object(builder, id)) }
}

extension String {
  /// For where libadwaita takes nothing but markup.
  var asMarkup: String { String(taking: g_markup_escape_text(self, -1)) }

  /// Frees the C string.
  init(taking text: UnsafeMutablePointer<CChar>?) {
    self = text.map { String(cString: $0) } ?? ""
    g_free(text)
  }
}
