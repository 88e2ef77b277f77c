import CXcb
import DuskCore
import Glibc
import Linux

/// The questions that duskd has for an X server.
final class X11Display {
  private let connection: OpaquePointer
  private let root: xcb_window_t

  init(_ environment: Environment) throws(InputError) {
    guard let name = environment["DISPLAY"] else {
      throw InputError("there is no display; run this in your desktop")
    }
    Environment.export("XAUTHORITY", environment["XAUTHORITY"])
    connection = xcb_connect(name, nil)
    guard xcb_connection_has_error(connection) == 0 else {
      throw InputError("the display \(name.quoted) cannot be opened; run this in your desktop")
    }
    root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data.pointee.root
  }

  /// The server's word, since a sandbox writes its own idea of its id on its window.
  var focusedProcess: Int32? {
    guard let window = activeWindow, window != 0 else { return nil }
    var wanted = xcb_res_client_id_spec_t(
      client: window, mask: XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID.rawValue)
    let request = xcb_res_query_client_ids(connection, 1, &wanted)
    return take(xcb_res_query_client_ids_reply(connection, request, nil)) {
      let ids = xcb_res_query_client_ids_ids_iterator($0)
      return ids.rem > 0 ? Int32(exactly: xcb_res_client_id_value_value(ids.data).pointee) : nil
    }
  }

  var idleTime: Duration? {
    let request = xcb_screensaver_query_info(connection, root)
    return take(xcb_screensaver_query_info_reply(connection, request, nil)) {
      .milliseconds($0.pointee.ms_since_user_input)
    }
  }

  deinit { xcb_disconnect(connection) }

  /// Whether no program holds it. Only trying to take it tells.
  func isFree(_ chord: Chord) -> Bool {
    // A key that the keyboard lacks is of no use either.
    guard let code = keycode(of: chord) else { return false }
    let masks: [Chord.Modifier: xcb_mod_mask_t] = [
      .shift: XCB_MOD_MASK_SHIFT, .ctrl: XCB_MOD_MASK_CONTROL, .alt: XCB_MOD_MASK_1,
      .super: XCB_MOD_MASK_4,
    ]
    let mask = UInt16(chord.modifiers.reduce(0) { $0 | (masks[$1]?.rawValue ?? 0) })
    let mode = UInt8(XCB_GRAB_MODE_ASYNC.rawValue)
    // So that the desktop cannot ask for it in the moment that we have it.
    xcb_grab_server(connection)
    let request = xcb_grab_key_checked(connection, 0, root, mask, code, mode, mode)
    xcb_ungrab_key(connection, code, root, mask)
    xcb_ungrab_server(connection)
    return take(xcb_request_check(connection, request)) { _ in true } == nil
  }

  private func keycode(of chord: Chord) -> xcb_keycode_t? {
    let beforeF1 = 0xffbd
    let small = chord.character.map { Int($0.isLetter ? $0 | 0x20 : $0) }
    guard let symbol = chord.functionNumber.map({ beforeF1 + $0 }) ?? small else { return nil }
    let setup = xcb_get_setup(connection).pointee
    let request = xcb_get_keyboard_mapping(
      connection, setup.min_keycode, setup.max_keycode - setup.min_keycode + 1)
    return take(xcb_get_keyboard_mapping_reply(connection, request, nil)) { reply in
      let symbols = UnsafeBufferPointer(
        start: xcb_get_keyboard_mapping_keysyms(reply),
        count: Int(xcb_get_keyboard_mapping_keysyms_length(reply)))
      return symbols.firstIndex { $0 == symbol }
        .map { setup.min_keycode + UInt8($0 / Int(reply.pointee.keysyms_per_keycode)) }
    }
  }

  private var activeWindow: xcb_window_t? {
    let name = "_NET_ACTIVE_WINDOW"
    let naming = xcb_intern_atom(connection, 0, UInt16(name.utf8.count), name)
    guard let atom = take(xcb_intern_atom_reply(connection, naming, nil), { $0.pointee.atom })
    else {
      return nil
    }
    let request = xcb_get_property(connection, 0, root, atom, XCB_ATOM_WINDOW.rawValue, 0, 1)
    return take(xcb_get_property_reply(connection, request, nil)) {
      xcb_get_property_value_length($0) < 4
        ? nil : xcb_get_property_value($0).load(as: xcb_window_t.self)
    }
  }

  /// The reply is nil for an error.
  private func take<Reply, Result>(
    _ reply: UnsafeMutablePointer<Reply>?, _ read: (UnsafeMutablePointer<Reply>) -> Result?
  ) -> Result? {
    defer { free(reply) }
    return reply.flatMap(read)
  }
}
