// As much of ext-idle-notify-v1 as duskd uses. libwayland's requests are variadic, which Swift
// cannot call.
#include <stdbool.h>
#include <string.h>
#include <wayland-client.h>

typedef struct {
  struct wl_proxy *seat, *notifier;
  bool is_idle;
} IdleWatch;

static const struct wl_interface *const idle_no_types[3] = {NULL};
#define idle_types ((const struct wl_interface **)idle_no_types)
static const struct wl_message idle_requests[] = {{"destroy", "", idle_types},
                                                  {"get_idle_notification", "nuo", idle_types}};
static const struct wl_message idle_events[] = {{"idled", "", idle_types},
                                                {"resumed", "", idle_types}};
static const struct wl_interface idle_notifier = {"ext_idle_notifier_v1", 1, 2,
                                                  idle_requests,          0, NULL};
static const struct wl_interface idle_notification = {
    "ext_idle_notification_v1", 1, 1, idle_requests, 2, idle_events};

static inline void idle_watch_found(void *data, struct wl_registry *registry, uint32_t id,
                                    const char *name, uint32_t version) {
  IdleWatch *watch = data;
  if (strcmp(name, wl_seat_interface.name) == 0)
    watch->seat = wl_registry_bind(registry, id, &wl_seat_interface, 1);
  else if (strcmp(name, idle_notifier.name) == 0)
    watch->notifier = wl_registry_bind(registry, id, &idle_notifier, 1);
}

static inline void idle_watch_idled(IdleWatch *watch) { watch->is_idle = true; }
static inline void idle_watch_ignore(void) {}

static inline void idle_watch_bind(IdleWatch *watch, struct wl_display *display) {
  static const struct wl_registry_listener listener = {idle_watch_found, (void *)idle_watch_ignore};
  wl_registry_add_listener(wl_display_get_registry(display), &listener, watch);
  wl_display_roundtrip(display);
}

static inline void idle_watch_start(IdleWatch *watch, uint32_t milliseconds) {
  static void (*listener[])(void) = {(void *)idle_watch_idled, idle_watch_ignore};
  wl_proxy_add_listener(wl_proxy_marshal_constructor(watch->notifier, 1, &idle_notification, NULL,
                                                     milliseconds, watch->seat),
                        listener, watch);
}
