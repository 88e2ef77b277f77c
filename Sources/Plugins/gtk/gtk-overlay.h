// Has GtkSettings answer with our theme, icons and preference, while it keeps the desktop's and the
// app's own underneath. So nothing has to be put back, and GTK parses only the theme that it shows.
#pragma once

#include "front-link.h"

#include <gtk/gtk.h>

// NULL and SIDE_NONE let the usual values through.
typedef struct {
  const char *theme;
  Side preference;
} Theming;

// `before_first_theme` runs as GTK is about to load one. `usual_changed` runs when the desktop or
// the app has changed a setting underneath. `app_overruled` runs within the app's own write, if
// that takes our theme away.
void overlay_install(void (*before_first_theme)(void), void (*usual_changed)(void),
                     void (*app_overruled)(void));
// For an adapter that was loaded after the first theme.
void overlay_attach(GtkSettings *settings);

void overlay_set_theming(Theming theming);
void overlay_set_icons(const char *name);

char *overlay_usual_theme(void);
char *overlay_usual_icons(void);
gboolean overlay_app_has_theme(void);
// SIDE_NONE unless the app has set one.
Side overlay_apps_preference(void);
