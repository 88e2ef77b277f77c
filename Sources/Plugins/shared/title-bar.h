// Colours the title bar that a compositor draws. `colors` is the path of a .colors file, or "" for
// the desktop's own.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct wl_display;
struct wl_proxy;
struct wl_surface;

void title_bar_set_on_x11(uint32_t window, const char *colors);

// NULL where the compositor has no such thing. Release it before the surface goes.
struct wl_proxy *title_bar_new(struct wl_display *display, struct wl_surface *surface);
void title_bar_set(struct wl_proxy *title_bar, const char *colors);
void title_bar_release(struct wl_proxy *title_bar);

#ifdef __cplusplus
}
#endif
