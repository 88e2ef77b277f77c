#define _GNU_SOURCE
#include "front-link.h"

#include <dbus/dbus.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PORTAL_NAME "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define SETTINGS "org.freedesktop.portal.Settings"

enum { PATIENCE_MS = 100 };

// Its value is an a{ss} with "scheme" and "colors", or empty.
static const char *const paint_namespace = "local.duskd";
static const char *const paint_key = "paint";

struct FrontLink {
  DBusConnection *bus;
  PaintHandler *handler;
  void *context;
  // The serial of the read that is on its way, or 0.
  dbus_uint32_t question;
  // The portal's unique name. Nobody else's signals count.
  char *portal;
};

static DBusConnection *connect_to_session(void) {
  const char *address = secure_getenv("DBUS_SESSION_BUS_ADDRESS");
  const char *runtime = secure_getenv("XDG_RUNTIME_DIR");
  // Other kinds of address could start a bus, or wait for the network.
  if (address && *address)
    return strncmp(address, "unix:", 5) == 0 ? dbus_connection_open_private(address, NULL) : NULL;
  char *folder = runtime ? dbus_address_escape_value(runtime) : NULL;
  char *usual = NULL;
  DBusConnection *bus = NULL;
  if (folder && asprintf(&usual, "unix:path=%s/bus", folder) >= 0) {
    bus = dbus_connection_open_private(usual, NULL);
    free(usual);
  }
  dbus_free(folder);
  return bus;
}

// Sends and releases `call`, with up to two strings. Returns its serial.
static dbus_uint32_t send_call(FrontLink *link, DBusMessage *call, const char *first,
                               const char *second) {
  if (!call)
    return 0;
  dbus_uint32_t serial = 0;
  // The portal waits for its backends, and they load this code too.
  dbus_message_set_auto_start(call, FALSE);
  if ((!first || dbus_message_append_args(call, DBUS_TYPE_STRING, &first, DBUS_TYPE_INVALID)) &&
      (!second || dbus_message_append_args(call, DBUS_TYPE_STRING, &second, DBUS_TYPE_INVALID)))
    dbus_connection_send(link->bus, call, &serial);
  dbus_message_unref(call);
  return serial;
}

static void tell_bus(FrontLink *link, const char *member, const char *argument) {
  send_call(
      link,
      dbus_message_new_method_call(DBUS_SERVICE_DBUS, DBUS_PATH_DBUS, DBUS_INTERFACE_DBUS, member),
      argument, NULL);
}

// From then on, the front signals each change to this connection.
static void ask(FrontLink *link) {
  link->question =
      send_call(link, dbus_message_new_method_call(PORTAL_NAME, PORTAL_PATH, SETTINGS, "Read"),
                paint_namespace, paint_key);
}

// Returns "" for anything but a string.
static const char *take_string(DBusMessageIter *values) {
  const char *text = "";
  if (dbus_message_iter_get_arg_type(values) == DBUS_TYPE_STRING) {
    dbus_message_iter_get_basic(values, &text);
    dbus_message_iter_next(values);
  }
  return text;
}

// Anything but the expected dictionary, such as an error's text, means nothing to paint.
static void deliver(FrontLink *link, DBusMessageIter value) {
  DBusMessageIter inner;
  while (dbus_message_iter_get_arg_type(&value) == DBUS_TYPE_VARIANT) {
    dbus_message_iter_recurse(&value, &inner);
    value = inner;
  }
  Paint paint = PAINT_NOTHING;
  const char *colors = "";
  if (dbus_message_iter_get_arg_type(&value) == DBUS_TYPE_ARRAY) {
    dbus_message_iter_recurse(&value, &inner);
    while (dbus_message_iter_get_arg_type(&inner) == DBUS_TYPE_DICT_ENTRY) {
      DBusMessageIter entry;
      dbus_message_iter_recurse(&inner, &entry);
      const char *key = take_string(&entry);
      const char *text = take_string(&entry);
      if (strcmp(key, "colors") == 0)
        colors = text;
      else if (strcmp(key, "scheme") == 0 && strcmp(text, "dark") == 0)
        paint = PAINT_DARK;
      else if (strcmp(key, "scheme") == 0 && strcmp(text, "light") == 0)
        paint = PAINT_LIGHT;
      dbus_message_iter_next(&inner);
    }
  }
  link->handler(paint, colors, link->context);
}

static void receive(FrontLink *link, DBusMessage *message) {
  const char *sender = dbus_message_get_sender(message);
  if (!sender)
    return;
  DBusMessageIter values;
  dbus_message_iter_init(message, &values);
  int is_from_bus = strcmp(sender, DBUS_SERVICE_DBUS) == 0;

  if (link->question && dbus_message_get_reply_serial(message) == link->question) {
    link->question = 0;
    // While there is no portal, what is painted stays, so that its restart does not show.
    if (is_from_bus)
      return;
    free(link->portal);
    link->portal = strdup(sender);
    deliver(link, values);
  } else if (is_from_bus &&
             dbus_message_is_signal(message, DBUS_INTERFACE_DBUS, "NameOwnerChanged")) {
    ask(link);
  } else if (link->portal && strcmp(sender, link->portal) == 0 &&
             dbus_message_is_signal(message, SETTINGS, "SettingChanged") &&
             strcmp(take_string(&values), paint_namespace) == 0 &&
             strcmp(take_string(&values), paint_key) == 0) {
    deliver(link, values);
  } else if (dbus_message_get_type(message) == DBUS_MESSAGE_TYPE_METHOD_CALL) {
    // Tools that browse the bus would wait for an answer.
    DBusMessage *refusal = dbus_message_new_error(message, DBUS_ERROR_UNKNOWN_METHOD, "");
    send_call(link, refusal, NULL, NULL);
  }
}

static int exchange(FrontLink *link, int timeout_ms) {
  dbus_connection_read_write(link->bus, timeout_ms);
  for (DBusMessage *message; (message = dbus_connection_pop_message(link->bus));) {
    receive(link, message);
    dbus_message_unref(message);
  }
  return (int)dbus_connection_get_is_connected(link->bus);
}

static long milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

FrontLink *front_link_open(PaintHandler *handler, void *context) {
  FrontLink *link = calloc(1, sizeof *link);
  if (!link || !(link->bus = connect_to_session())) {
    free(link);
    return NULL;
  }
  link->handler = handler;
  link->context = context;
  // dbus_bus_register would wait for as long as the bus takes.
  tell_bus(link, "Hello", NULL);
  tell_bus(link, "AddMatch",
           "type='signal',sender='" DBUS_SERVICE_DBUS
           "',member='NameOwnerChanged',arg0='" PORTAL_NAME "'");
  ask(link);
  long deadline = milliseconds() + PATIENCE_MS;
  for (long left = PATIENCE_MS; link->question && left > 0; left = deadline - milliseconds()) {
    if (!exchange(link, (int)left)) {
      front_link_close(link);
      return NULL;
    }
  }
  return link;
}

int front_link_descriptor(const FrontLink *link) {
  int descriptor = -1;
  dbus_connection_get_socket(link->bus, &descriptor);
  return descriptor;
}

int front_link_read(FrontLink *link) {
  // The greeting takes several turns, of which only the first is one of reading.
  for (int turn = 0; turn < 8; turn++) {
    if (!exchange(link, 0))
      return 0;
    if (!dbus_connection_has_messages_to_send(link->bus))
      break;
  }
  return 1;
}

void front_link_close(FrontLink *link) {
  dbus_connection_close(link->bus);
  dbus_connection_unref(link->bus);
  free(link->portal);
  free(link);
}
