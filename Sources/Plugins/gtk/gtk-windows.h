// What the adapter does with a GTK 3 or 4 app's windows.
#pragma once

#include "picture.h"

#include <gtk/gtk.h>

// False for a menu, a tooltip, or a window that is only drawn to memory.
gboolean is_proper_window(gpointer widget);

// `colors` is as for title-bar.h.
void set_title_bars(const char *colors);

// Has the largest window drawn, and calls `done` with the picture of that, in which the texts and
// icons have been checked. It is NULL if no window was drawn in time.
void picture_main_window(Side frame, void (*done)(const Picture *picture));
