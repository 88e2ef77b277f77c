import CDBus

extension Interface {
  package static let peerName: InterfaceName = "org.freedesktop.DBus.Peer"

  static var peer: Interface {
    Interface(
      peerName,
      methods: [
        Method("Ping") { call, _ in call.reply() },
        Method("GetMachineId", out: ["machine_uuid": "s"]) { call, _ in
          guard let id = dbus_try_get_local_machine_id(nil) else {
            throw BusError(.failed, "This machine has no id in /etc/machine-id")
          }
          defer { dbus_free(id) }
          call.reply(.string(String(cString: id)))
        },
      ])
  }
}
