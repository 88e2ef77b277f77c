// Prints the app's scheme now, and again at each signal.
//   cc follow.c $(pkg-config --cflags --libs gio-2.0)
#include <gio/gio.h>

#define NAME "local.duskd.Appearance1"
#define PATH "/local/duskd/Appearance1"
#define APP_ID "org.example.Editor"

static void show(GObject *bus, GAsyncResult *result, gpointer unused) {
  g_autoptr(GVariant) reply = g_dbus_connection_call_finish(G_DBUS_CONNECTION(bus), result, NULL);
  if (!reply)
    return; // No daemon: its start-up signal will bring us back.
  const char *scheme;
  g_variant_get(reply, "(&s)", &scheme);
  g_print("%s\n", scheme);
}

static void ask(GDBusConnection *bus) {
  g_dbus_connection_call(bus, NAME, PATH, NAME, "GetAppScheme", g_variant_new("(s)", APP_ID),
                         G_VARIANT_TYPE("(s)"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, show, NULL);
}

// The signal may carry the session's state, which is not ours if we have an override: ask.
static void changed(GDBusConnection *bus, const char *sender, const char *path,
                    const char *interface, const char *signal, GVariant *body, gpointer unused) {
  ask(bus);
}

int main(void) {
  GDBusConnection *bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
  if (!bus)
    return 1;
  g_dbus_connection_signal_subscribe(bus, NAME, NAME, "Changed", PATH, "/" APP_ID,
                                     G_DBUS_SIGNAL_FLAGS_MATCH_ARG0_PATH, changed, NULL, NULL);
  ask(bus);
  g_main_loop_run(g_main_loop_new(NULL, FALSE));
}
