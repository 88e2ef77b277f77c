// A GTK 3 module that paints its app dark or light, as duskd says. GTK3_MODULES loads it.
#include "front-link.h"

#include <glib-unix.h>
#include <gtk/gtk.h>
#include <string.h>

#define THEME_NAME "gtk-theme-name"
#define ICON_THEME_NAME "gtk-icon-theme-name"
#define PREFERS_DARK "gtk-application-prefer-dark-theme"

// A desktop that recolours Breeze loads its colours at the user's priority, and again at the one
// above.
enum { ABOVE_DESKTOP = GTK_STYLE_PROVIDER_PRIORITY_USER + 100 };

static struct {
  GtkSettings *settings;
  GdkScreen *screen;
  Paint wanted;
  char *wanted_theme;
  char *wanted_icons;
  gboolean waits_for_window;
  gboolean has_window;
  // The app has closed its display, and with that the settings are gone.
  gboolean is_closed;
  // While set, the changes that we hear of are our own.
  gboolean is_painting;
  // The preference without us, and whether it is the app's own choice.
  gboolean usually_prefers_dark;
  gboolean app_has_chosen;
  gboolean last_preference;
  gboolean app_has_theme;
  // What is to be undone; NULL if nothing.
  char *usual_theme;
  char *usual_icons;
  GtkCssProvider *colors;
  // The name that we last set.
  char *last_theme;
} state;

static char *theme_name(void) {
  char *name = NULL;
  g_object_get(state.settings, THEME_NAME, &name, NULL);
  return name ? name : g_strdup("");
}

static void set_theme(const char *name) {
  if (!state.usual_theme)
    state.usual_theme = theme_name();
  g_free(state.last_theme);
  state.last_theme = g_strdup(name);
  g_object_set(state.settings, THEME_NAME, name, NULL);
}

// Each write has GTK parse the theme again.
static void set_preference(gboolean dark) {
  if (dark != state.last_preference)
    g_object_set(state.settings, PREFERS_DARK, dark, NULL);
  state.last_preference = dark;
}

// By a window's text, since a theme's name need not tell, and its background may be a picture.
static gboolean looks_dark(void) {
  GtkWidgetPath *path = gtk_widget_path_new();
  gtk_widget_path_append_type(path, GTK_TYPE_WINDOW);
  gtk_widget_path_iter_set_object_name(path, 0, "window");
  gtk_widget_path_iter_add_class(path, 0, GTK_STYLE_CLASS_BACKGROUND);
  GtkStyleContext *style = gtk_style_context_new();
  gtk_style_context_set_path(style, path);
  GdkRGBA text;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &text);
  g_object_unref(style);
  gtk_widget_path_unref(path);
  return text.red + text.green + text.blue > 1.5;
}

// Both variants of Breeze may take the desktop's colours. This puts a variant's own on top.
static void add_breeze_colors(gboolean dark) {
  g_autofree char *theme =
      gtk_css_provider_to_string(gtk_css_provider_get_named("Breeze", dark ? "dark" : NULL));
  g_autoptr(GString) css = g_string_new(NULL);
  // The colours come first. With the rules behind them, we would overrule the app's own.
  const char *end = theme;
  while (g_str_has_prefix(end, "@define-color") && strchr(end, '\n'))
    end = strchr(end, '\n') + 1;
  g_string_append_len(css, theme, end - theme);
  // Only such a desktop defines these.
  g_string_append(css,
                  "@define-color theme_header_background_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_background_backdrop_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_background_light_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_foreground_breeze @theme_fg_color_breeze;"
                  "@define-color theme_header_foreground_backdrop_breeze @theme_fg_color_breeze;");
  state.colors = gtk_css_provider_new();
  // Without somewhere to put an error, GTK would print it.
  g_autoptr(GError) error = NULL;
  gtk_css_provider_load_from_data(state.colors, css->str, -1, &error);
  gtk_style_context_add_provider_for_screen(state.screen, GTK_STYLE_PROVIDER(state.colors),
                                            ABOVE_DESKTOP);
}

// NULL where it comes from settings.ini.
static char *desktops_value(const char *setting) {
  g_auto(GValue) name = G_VALUE_INIT;
  g_value_init(&name, G_TYPE_STRING);
  return gdk_screen_get_setting(state.screen, setting, &name) ? g_value_dup_string(&name) : NULL;
}

// A reset goes back to the desktop's value, but would lose one from settings.ini.
static void put_back(const char *setting, char **usual) {
  if (!*usual)
    return;
  g_autofree char *desktops = desktops_value(setting);
  if (desktops)
    gtk_settings_reset_property(state.settings, setting);
  else
    g_object_set(state.settings, setting, *usual, NULL);
  g_clear_pointer(usual, g_free);
}

static void undo(void) {
  if (state.colors)
    gtk_style_context_remove_provider_for_screen(state.screen, GTK_STYLE_PROVIDER(state.colors));
  g_clear_object(&state.colors);
  set_preference(state.usually_prefers_dark);
  put_back(THEME_NAME, &state.usual_theme);
  put_back(ICON_THEME_NAME, &state.usual_icons);
}

static void paint(gboolean dark) {
  if (*state.wanted_icons) {
    g_object_get(state.settings, ICON_THEME_NAME, &state.usual_icons, NULL);
    g_object_set(state.settings, ICON_THEME_NAME, state.wanted_icons, NULL);
  }
  g_autofree char *usual = theme_name();
  // Breeze's present look proves nothing: the desktop may be about to load other colours.
  if (!g_str_equal(usual, "Breeze") && looks_dark() == dark)
    return;
  const char *theme = *state.wanted_theme ? state.wanted_theme : usual;
  if (!g_str_equal(theme, usual))
    set_theme(theme);
  set_preference(dark);
  if (g_str_equal(theme, "Breeze"))
    add_breeze_colors(dark);
  // The theme has no such variant.
  if (looks_dark() != dark)
    set_theme("Adwaita");
}

static void repaint(void) {
  if (state.is_painting || state.is_closed)
    return;
  state.is_painting = TRUE;
  undo();
  gboolean dark = state.wanted == PAINT_DARK;
  gboolean app_objects =
      state.app_has_theme || (state.app_has_chosen && state.usually_prefers_dark != dark);
  gboolean is_due = state.has_window || !state.waits_for_window;
  if (state.wanted != PAINT_NOTHING && is_due && !app_objects)
    paint(dark);
  state.is_painting = FALSE;
}

// GTK may hold notifications back until its own change is over, so these wait for that too.
static gboolean repaint_once(gpointer unused G_GNUC_UNUSED) {
  repaint();
  return G_SOURCE_REMOVE;
}

static void repaint_before_next_frame(void) {
  if (!state.is_painting && state.wanted != PAINT_NOTHING)
    g_idle_add_full(G_PRIORITY_HIGH, repaint_once, NULL, NULL);
}

static void preference_changed(void) {
  gboolean dark = FALSE;
  g_object_get(state.settings, PREFERS_DARK, &dark, NULL);
  if (state.is_painting)
    return;
  state.app_has_chosen = TRUE;
  state.usually_prefers_dark = dark;
  state.last_preference = dark;
  repaint_before_next_frame();
}

static void theme_changed(void) {
  if (state.is_painting || state.is_closed)
    return;
  g_autofree char *theme = theme_name();
  g_autofree char *desktops = desktops_value(THEME_NAME);
  // While ours is in place, the desktop's change is announced without taking effect.
  gboolean is_ours = state.usual_theme && g_strcmp0(theme, state.last_theme) == 0;
  state.app_has_theme = !is_ours && g_strcmp0(theme, desktops) != 0;
  if (state.app_has_theme)
    g_clear_pointer(&state.usual_theme, g_free);
  repaint_before_next_frame();
}

static void told(const PaintOrder *order, void *context G_GNUC_UNUSED) {
  gboolean waits = order->from_first_window && !state.has_window;
  if (order->paint == state.wanted && waits == state.waits_for_window &&
      g_strcmp0(order->gtk_theme, state.wanted_theme) == 0 &&
      g_strcmp0(order->icon_theme, state.wanted_icons) == 0)
    return;
  g_free(state.wanted_theme);
  state.wanted_theme = g_strdup(order->gtk_theme);
  g_free(state.wanted_icons);
  state.wanted_icons = g_strdup(order->icon_theme);
  state.wanted = order->paint;
  state.waits_for_window = waits;
  repaint();
}

// It hears of every widget, until it returns FALSE.
static gboolean realized(GSignalInvocationHint *hint G_GNUC_UNUSED, guint count G_GNUC_UNUSED,
                         const GValue *arguments, gpointer unused G_GNUC_UNUSED) {
  GObject *widget = g_value_get_object(arguments);
  if (!GTK_IS_WINDOW(widget) || GTK_IS_OFFSCREEN_WINDOW(widget))
    return TRUE;
  state.has_window = TRUE;
  if (state.waits_for_window)
    repaint();
  state.waits_for_window = FALSE;
  return FALSE;
}

static void display_closed(void) { state.is_closed = TRUE; }

static gboolean readable(int descriptor G_GNUC_UNUSED, GIOCondition events G_GNUC_UNUSED,
                         gpointer link) {
  if (front_link_read(link))
    return G_SOURCE_CONTINUE;
  front_link_close(link);
  return G_SOURCE_REMOVE;
}

static void start(void) {
  if (state.settings || !(state.screen = gdk_screen_get_default()))
    return;
  g_object_ref(state.screen);
  state.settings = g_object_ref(gtk_settings_get_for_screen(state.screen));
  g_object_get(state.settings, PREFERS_DARK, &state.usually_prefers_dark, NULL);
  state.last_preference = state.usually_prefers_dark;
  g_signal_connect(state.settings, "notify::" PREFERS_DARK, preference_changed, NULL);
  g_signal_connect(state.settings, "notify::" THEME_NAME, theme_changed, NULL);
  g_signal_connect(gdk_screen_get_display(state.screen), "closed", display_closed, NULL);
  // The signal exists only once the class does.
  g_type_class_ref(GTK_TYPE_WIDGET);
  g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, realized, NULL, NULL);
  FrontLink *link = front_link_open(told, NULL);
  if (link)
    g_unix_fd_add(front_link_descriptor(link), G_IO_IN | G_IO_HUP | G_IO_ERR, readable, link);
}

__attribute__((visibility("default"))) void gtk_module_init(int *argc G_GNUC_UNUSED,
                                                            char ***argv G_GNUC_UNUSED) {
  g_signal_connect(gdk_display_manager_get(), "notify::default-display", start, NULL);
  start();
}
