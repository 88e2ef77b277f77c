#define _GNU_SOURCE
#include "front-link.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-bus.h>
#include <time.h>

#define BUS_NAME "org.freedesktop.DBus"
#define PORTAL_NAME "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define SETTINGS "org.freedesktop.portal.Settings"

enum { PATIENCE_US = 100000 };

// Its value is an a{ss} with the keys that `deliver` reads, or empty.
static const char *const paint_namespace = "local.duskd";
static const char *const paint_key = "paint";

struct FrontLink {
  sd_bus *bus;
  PaintHandler *handler;
  void *context;
  // The read that is on its way, or NULL.
  sd_bus_slot *question;
  // The portal's unique name. Nobody else's signals count.
  char *portal;
};

static bool is_from(sd_bus_message *message, const char *name) {
  const char *sender = sd_bus_message_get_sender(message);
  return sender && name && strcmp(sender, name) == 0;
}

// Anything but the expected dictionary, such as an error's text, means nothing to paint.
static void deliver(FrontLink *link, sd_bus_message *message) {
  PaintOrder order = {.paint = PAINT_NOTHING, .colors = "", .gtk_theme = "", .icon_theme = ""};
  while (sd_bus_message_enter_container(message, SD_BUS_TYPE_VARIANT, NULL) > 0)
    continue;
  if (sd_bus_message_enter_container(message, SD_BUS_TYPE_ARRAY, "{ss}") > 0) {
    for (const char *key, *text; sd_bus_message_read(message, "{ss}", &key, &text) > 0;) {
      if (strcmp(key, "colors") == 0)
        order.colors = text;
      else if (strcmp(key, "gtk-theme") == 0)
        order.gtk_theme = text;
      else if (strcmp(key, "icon-theme") == 0)
        order.icon_theme = text;
      else if (strcmp(key, "from") == 0 && strcmp(text, "first-window") == 0)
        order.from_first_window = true;
      else if (strcmp(key, "from") == 0 && strcmp(text, "start") == 0)
        order.from_start = true;
      else if (strcmp(key, "scheme") == 0 && strcmp(text, "dark") == 0)
        order.paint = PAINT_DARK;
      else if (strcmp(key, "scheme") == 0 && strcmp(text, "light") == 0)
        order.paint = PAINT_LIGHT;
    }
  }
  link->handler(&order, link->context);
}

static int answered(sd_bus_message *reply, void *context, sd_bus_error *error) {
  (void)error;
  FrontLink *link = context;
  link->question = sd_bus_slot_unref(link->question);
  // The bus answers while there is no portal. What is painted stays, so that a restart does not
  // show.
  const char *sender = sd_bus_message_get_sender(reply);
  if (!sender || *sender != ':')
    return 0;
  free(link->portal);
  link->portal = strdup(sender);
  deliver(link, reply);
  return 0;
}

// From then on, the front signals each change to this connection.
static void ask(FrontLink *link) {
  link->question = sd_bus_slot_unref(link->question);
  sd_bus_message *call = NULL;
  // The portal waits for its backends, and they load this code too, so we must not start it.
  if (sd_bus_message_new_method_call(link->bus, &call, PORTAL_NAME, PORTAL_PATH, SETTINGS,
                                     "Read") >= 0 &&
      sd_bus_message_set_auto_start(call, false) >= 0 &&
      sd_bus_message_append(call, "ss", paint_namespace, paint_key) >= 0)
    sd_bus_call_async(link->bus, &link->question, call, answered, link, UINT64_MAX);
  sd_bus_message_unref(call);
}

static int received(sd_bus_message *message, void *context, sd_bus_error *error) {
  (void)error;
  FrontLink *link = context;
  const char *namespace = NULL;
  const char *key = NULL;
  if (is_from(message, BUS_NAME) &&
      sd_bus_message_is_signal(message, BUS_NAME, "NameOwnerChanged") > 0)
    ask(link);
  else if (is_from(message, link->portal) &&
           sd_bus_message_is_signal(message, SETTINGS, "SettingChanged") > 0 &&
           sd_bus_message_read(message, "ss", &namespace, &key) > 0 &&
           strcmp(namespace, paint_namespace) == 0 && strcmp(key, paint_key) == 0)
    deliver(link, message);
  return 0;
}

static bool connect_to_session(FrontLink *link) {
  const char *address = secure_getenv("DBUS_SESSION_BUS_ADDRESS");
  // Other kinds of address could start a program, or wait for the network.
  if (address && strncmp(address, "unix:", strlen("unix:")) != 0)
    return false;
  return sd_bus_open_user(&link->bus) >= 0 &&
         sd_bus_add_filter(link->bus, NULL, received, link) >= 0 &&
         sd_bus_call_method_async(link->bus, NULL, BUS_NAME, "/org/freedesktop/DBus", BUS_NAME,
                                  "AddMatch", NULL, NULL, "s",
                                  "type='signal',sender='" BUS_NAME
                                  "',member='NameOwnerChanged',arg0='" PORTAL_NAME "'") >= 0;
}

static int64_t microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

FrontLink *front_link_open(PaintHandler *handler, void *context) {
  FrontLink *link = calloc(1, sizeof *link);
  if (!link)
    return NULL;
  link->handler = handler;
  link->context = context;
  bool is_open = connect_to_session(link);
  if (is_open)
    ask(link);
  const int64_t deadline = microseconds() + PATIENCE_US;
  while (is_open && (is_open = front_link_read(link)) && link->question) {
    const int64_t left = deadline - microseconds();
    if (left <= 0)
      break;
    sd_bus_wait(link->bus, (uint64_t)left);
  }
  if (is_open)
    return link;
  front_link_close(link);
  return NULL;
}

int front_link_descriptor(const FrontLink *link) { return sd_bus_get_fd(link->bus); }

int front_link_read(FrontLink *link) {
  int progress = 1;
  while (progress > 0)
    progress = sd_bus_process(link->bus, NULL);
  return progress == 0 && sd_bus_is_open(link->bus) > 0;
}

void front_link_close(FrontLink *link) {
  sd_bus_slot_unref(link->question);
  sd_bus_close_unref(link->bus);
  free(link->portal);
  free(link);
}
