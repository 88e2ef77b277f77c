import CXcb
import Glibc
import Linux

/// The two questions that duskd has for an X server.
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
