// KDE's server-decoration-palette protocol, which has three requests and no events.
#include "title-bar.h"

#include <stdbool.h>
#include <string.h>
#include <wayland-client.h>

enum { MANAGER_CREATE };
enum { PALETTE_SET, PALETTE_RELEASE };
// A message over 4 KiB would end the app's connection.
enum { PATH_LIMIT = 2048 };

static const struct wl_interface *no_types[] = {NULL};
static const struct wl_interface palette_interface = {
    .name = "org_kde_kwin_server_decoration_palette",
    .version = 1,
    .method_count = 2,
    .methods =
        (const struct wl_message[]){{"set_palette", "s", no_types}, {"release", "", no_types}},
};
static const struct wl_interface *create_types[] = {&palette_interface, &wl_surface_interface};
static const struct wl_interface manager_interface = {
    .name = "org_kde_kwin_server_decoration_palette_manager",
    .version = 1,
    .method_count = 1,
    .methods = (const struct wl_message[]){{"create", "no", create_types}},
};

static void announced(void *manager, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version) {
  (void)version;
  if (strcmp(interface, manager_interface.name) == 0)
    *(void **)manager = wl_registry_bind(registry, name, &manager_interface, 1);
}

static void withdrawn(void *manager, struct wl_registry *registry, uint32_t name) {
  (void)manager, (void)registry, (void)name;
}

// On a queue of its own, so that none of the app's events is handled meanwhile.
static struct wl_proxy *find_manager(struct wl_display *display) {
  static const struct wl_registry_listener listener = {announced, withdrawn};
  struct wl_proxy *manager = NULL;
  struct wl_event_queue *queue = wl_display_create_queue(display);
  struct wl_display *on_queue = wl_proxy_create_wrapper(display);
  wl_proxy_set_queue((struct wl_proxy *)on_queue, queue);
  struct wl_registry *registry = wl_display_get_registry(on_queue);
  wl_registry_add_listener(registry, &listener, (void *)&manager);
  wl_display_roundtrip_queue(display, queue);
  if (manager)
    wl_proxy_set_queue(manager, NULL);
  wl_registry_destroy(registry);
  wl_proxy_wrapper_destroy(on_queue);
  wl_event_queue_destroy(queue);
  return manager;
}

struct wl_proxy *title_bar_new(struct wl_display *display, struct wl_surface *surface) {
  static bool has_looked;
  static struct wl_proxy *manager;
  if (!has_looked)
    manager = find_manager(display);
  has_looked = true;
  if (!manager || !surface)
    return NULL;
  return wl_proxy_marshal_constructor(manager, MANAGER_CREATE, &palette_interface, NULL, surface);
}

void title_bar_set(struct wl_proxy *title_bar, const char *colors) {
  wl_proxy_marshal(title_bar, PALETTE_SET, strlen(colors) < PATH_LIMIT ? colors : "");
}

void title_bar_release(struct wl_proxy *title_bar) {
  wl_proxy_marshal(title_bar, PALETTE_RELEASE);
  wl_proxy_destroy(title_bar);
}
