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
#define PRIVATE "local.duskd.Private2"
#define ADAPTER PRIVATE ".Adapter"

enum { PATIENCE_US = 100000, ORDER_LIMIT = 64 };

// Its value is an a{ss}, which is empty for nothing to paint.
static const char *const paint_namespace = PRIVATE;
static const char *const paint_key = "paint";

typedef struct {
  // It owns the strings.
  sd_bus_message *message;
  const char *keys[ORDER_LIMIT], *values[ORDER_LIMIT];
  int count;
} Order;

typedef struct {
  sd_bus *bus;
  FrontListener listener;
  // The read that is on its way, or NULL.
  sd_bus_slot *question;
  // The portal's unique name. Nobody else's signals count.
  char *portal;
  Order order;
  // The call that waits for a report, or NULL.
  sd_bus_message *inquiry;
  int wants_picture;
} Line;

static Line line;

bool order_is_known(void) { return line.portal != NULL; }

const char *order_value(const char *key) {
  for (int index = 0; index < line.order.count; index++) {
    if (strcmp(line.order.keys[index], key) == 0)
      return line.order.values[index];
  }
  return "";
}

bool order_says(const char *key, const char *value) { return strcmp(order_value(key), value) == 0; }

Side order_side(const char *key) {
  return order_says(key, "dark") ? SIDE_DARK : order_says(key, "light") ? SIDE_LIGHT : SIDE_NONE;
}

const char *order_partner(const char *role, const char *name) {
  const size_t length = strlen(role);
  for (int index = 0; index < line.order.count; index++) {
    const char *key = line.order.keys[index];
    if (strncmp(key, role, length) == 0 && key[length] == '/' &&
        strcmp(key + length + 1, name) == 0)
      return line.order.values[index];
  }
  return "";
}

static bool is_from(sd_bus_message *message, const char *name) {
  const char *sender = sd_bus_message_get_sender(message);
  return sender && name && strcmp(sender, name) == 0;
}

// Anything but the expected dictionary, such as an error's text, means nothing to paint.
static void take_order(sd_bus_message *message) {
  Order order = {.message = sd_bus_message_ref(message)};
  while (sd_bus_message_enter_container(message, SD_BUS_TYPE_VARIANT, NULL) > 0)
    continue;
  bool is_same = true;
  if (sd_bus_message_enter_container(message, SD_BUS_TYPE_ARRAY, "{ss}") > 0) {
    for (const char *key, *value;
         order.count < ORDER_LIMIT && sd_bus_message_read(message, "{ss}", &key, &value) > 0;) {
      is_same = is_same && order_says(key, value);
      order.keys[order.count] = key;
      order.values[order.count++] = value;
    }
  }
  is_same = is_same && order.count == line.order.count;
  sd_bus_message_unref(line.order.message);
  line.order = order;
  if (!is_same && line.listener.order_changed)
    line.listener.order_changed(line.listener.context);
}

static int answered(sd_bus_message *reply, void *context, sd_bus_error *error) {
  (void)context, (void)error;
  line.question = sd_bus_slot_unref(line.question);
  // The bus answers while there is no portal. What is painted stays, so that a restart does not
  // show.
  const char *sender = sd_bus_message_get_sender(reply);
  if (sender && *sender == ':') {
    free(line.portal);
    line.portal = strdup(sender);
    take_order(reply);
  }
  if (line.inquiry && line.listener.report_wanted)
    line.listener.report_wanted(line.listener.context);
  return 0;
}

// From then on, the front signals each change to this connection.
static void ask(void) {
  line.question = sd_bus_slot_unref(line.question);
  sd_bus_message *call = NULL;
  // The portal waits for its backends, and they load this code too, so we must not start it.
  if (sd_bus_message_new_method_call(line.bus, &call, PORTAL_NAME, PORTAL_PATH, SETTINGS, "Read") >=
          0 &&
      sd_bus_message_set_auto_start(call, false) >= 0 &&
      sd_bus_message_append(call, "ss", paint_namespace, paint_key) >= 0)
    sd_bus_call_async(line.bus, &line.question, call, answered, NULL, UINT64_MAX);
  sd_bus_message_unref(call);
}

static int received(sd_bus_message *message, void *context, sd_bus_error *error) {
  (void)context, (void)error;
  const char *namespace = NULL;
  const char *key = NULL;
  if (sd_bus_message_is_method_call(message, ADAPTER, "Report") > 0) {
    sd_bus_message_unref(line.inquiry);
    line.inquiry = sd_bus_message_ref(message);
    line.wants_picture = false;
    sd_bus_message_read(message, "b", &line.wants_picture);
    // The order that it is about may not have reached us yet.
    ask();
    return 1;
  }
  if (is_from(message, BUS_NAME) &&
      sd_bus_message_is_signal(message, BUS_NAME, "NameOwnerChanged") > 0)
    ask();
  else if (is_from(message, line.portal) &&
           sd_bus_message_is_signal(message, SETTINGS, "SettingChanged") > 0 &&
           sd_bus_message_read(message, "ss", &namespace, &key) > 0 &&
           strcmp(namespace, paint_namespace) == 0 && strcmp(key, paint_key) == 0)
    take_order(message);
  return 0;
}

static bool awaits_report(void) { return line.inquiry && !line.question; }

bool front_link_awaits_picture(void) { return awaits_report() && line.wants_picture; }

// AdapterReport.swift reads this.
void front_link_report(const Report *report) {
  if (!awaits_report())
    return;
  const Shares dark = report->shares[SIDE_DARK];
  const Shares light = report->shares[SIDE_LIGHT];
  // clang-format off
  sd_bus_reply_method_return(line.inquiry, "a{su}", 12,
      "told", report->told, "frame", report->frame,
      "chosen", report->app_has_chosen, "contrast", report->has_high_contrast,
      "dark-illegible", report->was_illegible[SIDE_DARK],
      "dark-seen", dark.is_known, "dark-same", dark.same, "dark-other", dark.other,
      "light-illegible", report->was_illegible[SIDE_LIGHT],
      "light-seen", light.is_known, "light-same", light.same, "light-other", light.other);
  // clang-format on
  line.inquiry = sd_bus_message_unref(line.inquiry);
}

static bool connect_to_session(void) {
  const char *address = secure_getenv("DBUS_SESSION_BUS_ADDRESS");
  // Other kinds of address could start a program, or wait for the network.
  if (address && strncmp(address, "unix:", strlen("unix:")) != 0)
    return false;
  return sd_bus_open_user(&line.bus) >= 0 &&
         sd_bus_add_filter(line.bus, NULL, received, NULL) >= 0 &&
         sd_bus_call_method_async(line.bus, NULL, BUS_NAME, "/org/freedesktop/DBus", BUS_NAME,
                                  "AddMatch", NULL, NULL, "s",
                                  "type='signal',sender='" BUS_NAME
                                  "',member='NameOwnerChanged',arg0='" PORTAL_NAME "'") >= 0;
}

static int64_t microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool front_link_open(FrontListener listener) {
  bool is_open = connect_to_session();
  if (is_open)
    ask();
  const int64_t deadline = microseconds() + PATIENCE_US;
  while (is_open && (is_open = front_link_read()) && line.question) {
    const int64_t left = deadline - microseconds();
    if (left <= 0)
      break;
    sd_bus_wait(line.bus, (uint64_t)left);
  }
  line.listener = listener;
  if (!is_open)
    front_link_close();
  return is_open;
}

int front_link_descriptor(void) { return sd_bus_get_fd(line.bus); }

bool front_link_read(void) {
  int progress = 1;
  while (progress > 0)
    progress = sd_bus_process(line.bus, NULL);
  return progress == 0 && sd_bus_is_open(line.bus) > 0;
}

void front_link_close(void) {
  sd_bus_slot_unref(line.question);
  sd_bus_message_unref(line.inquiry);
  sd_bus_message_unref(line.order.message);
  sd_bus_close_unref(line.bus);
  free(line.portal);
  line = (Line){0};
}
