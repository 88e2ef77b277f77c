// What the adapter does with a GTK 3 or 4 app's windows.
#pragma once

#include "picture.h"

#include <gtk/gtk.h>

// False for a menu, a tooltip, or a window that is only drawn to memory.
gboolean is_proper_window(gpointer widget);

// `colors` is as for title-bar.h.
void set_title_bars(const char *colors);

// Calls `done` with a picture of the largest window's next frame, in which the texts and icons
// have been checked. If that is late, as in a hidden window, `done` first gets NULL.
void picture_main_window(Side frame, void (*done)(const Picture *picture));
