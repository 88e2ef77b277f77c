// The least that a libdbus daemon can do: the yardstick for the benchmark.
// Emit sends a signal like duskd's, and any other call gets a string in a variant.
#include <dbus/dbus.h>

int main(void) {
  DBusConnection *bus = dbus_bus_get(DBUS_BUS_SESSION, NULL);
  if (!bus)
    return 1;
  dbus_bus_request_name(bus, "local.duskd.Baseline001", DBUS_NAME_FLAG_DO_NOT_QUEUE, NULL);
  const char *scheme = "light", *scope = "/";
  do {
    for (DBusMessage *call; (call = dbus_connection_pop_message(bus)); dbus_message_unref(call)) {
      if (dbus_message_get_type(call) != DBUS_MESSAGE_TYPE_METHOD_CALL)
        continue;
      if (dbus_message_has_member(call, "Emit")) {
        DBusMessage *signal = dbus_message_new_signal("/local/duskd/Baseline001",
                                                      "local.duskd.Baseline001", "Changed");
        dbus_message_append_args(signal, DBUS_TYPE_STRING, &scope, DBUS_TYPE_INVALID);
        dbus_connection_send(bus, signal, NULL);
        dbus_message_unref(signal);
      }
      DBusMessage *reply = dbus_message_new_method_return(call);
      DBusMessageIter body, variant;
      dbus_message_iter_init_append(reply, &body);
      dbus_message_iter_open_container(&body, DBUS_TYPE_VARIANT, "s", &variant);
      dbus_message_iter_append_basic(&variant, DBUS_TYPE_STRING, &scheme);
      dbus_message_iter_close_container(&body, &variant);
      dbus_connection_send(bus, reply, NULL);
      dbus_message_unref(reply);
    }
  } while (dbus_connection_read_write(bus, -1));
  return 0;
}
