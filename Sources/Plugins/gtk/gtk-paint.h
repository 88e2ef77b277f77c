// Gives a GTK 3 or 4 app the look that the order names.
#pragma once

#include "front-link.h"

#include <gtk/gtk.h>

// Before GTK has loaded a theme: what will most likely be right.
void paint_in_advance(Side side);
// At once, for an app that has just chosen another theme and may now read its colours.
void drop_colors(void);

// Tries one thing after another until the result is on that side, and failing that leaves the app
// as it is. SIDE_NONE takes the paint off. Returns whether there is paint.
gboolean paint(Side side);

void paint_icons(gboolean is_wanted);

// By the colour of a window's text: a theme's name need not tell, and a background may be a
// picture.
Side frame_side(void);

gboolean has_high_contrast(void);
gboolean app_has_chosen(void);
