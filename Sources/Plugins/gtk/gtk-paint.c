#include "gtk-paint.h"

#include "gtk-overlay.h"

#include <dlfcn.h>
#include <string.h>

// A desktop that recolours Breeze loads its colours at the user's priority, and again at the one
// above.
enum { ABOVE_DESKTOP = GTK_STYLE_PROVIDER_PRIORITY_USER + 100 };

#if GTK_MAJOR_VERSION == 3
// That desktop has GTK 3 apps load its next colours at any moment, so the present ones prove
// nothing.
static const gboolean desktop_reloads_colors = TRUE;

static void add_provider(GtkCssProvider *provider) {
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(provider),
                                            ABOVE_DESKTOP);
}

static void remove_provider(GtkCssProvider *provider) {
  gtk_style_context_remove_provider_for_screen(gdk_screen_get_default(),
                                               GTK_STYLE_PROVIDER(provider));
}

static char *breeze_sheet(const char *variant) {
  return gtk_css_provider_to_string(gtk_css_provider_get_named("Breeze", variant));
}

static void load(GtkCssProvider *provider, const char *css) {
  // Without somewhere to put an error, GTK would print it.
  g_autoptr(GError) error = NULL;
  gtk_css_provider_load_from_data(provider, css, -1, &error);
}

static GdkRGBA window_text(void) {
  g_autoptr(GtkWidgetPath) path = gtk_widget_path_new();
  gtk_widget_path_append_type(path, GTK_TYPE_WINDOW);
  gtk_widget_path_iter_set_object_name(path, 0, "window");
  gtk_widget_path_iter_add_class(path, 0, GTK_STYLE_CLASS_BACKGROUND);
  g_autoptr(GtkStyleContext) style = gtk_style_context_new();
  gtk_style_context_set_path(style, path);
  GdkRGBA text;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &text);
  return text;
}
#else
static const gboolean desktop_reloads_colors = FALSE;

static void add_provider(GtkCssProvider *provider) {
  gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                             GTK_STYLE_PROVIDER(provider), ABOVE_DESKTOP);
}

static void remove_provider(GtkCssProvider *provider) {
  gtk_style_context_remove_provider_for_display(gdk_display_get_default(),
                                                GTK_STYLE_PROVIDER(provider));
}

static void ignore(void) {}

static char *breeze_sheet(const char *variant) {
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  g_signal_connect(provider, "parsing-error", ignore, NULL);
  gtk_css_provider_load_named(provider, "Breeze", variant);
  return gtk_css_provider_to_string(provider);
}

static void load(GtkCssProvider *provider, const char *css) {
  g_signal_connect(provider, "parsing-error", ignore, NULL);
  gtk_css_provider_load_from_data(provider, css, -1);
}

static GdkRGBA window_text(void) {
  g_autoptr(GtkWidget) probe =
      g_object_ref_sink(g_object_new(GTK_TYPE_BOX, "css-name", "window", NULL));
  gtk_widget_add_css_class(probe, "background");
  GdkRGBA text;
  gtk_style_context_get_color(gtk_widget_get_style_context(probe), &text);
  return text;
}
#endif

Side frame_side(void) {
  const GdkRGBA text = window_text();
  return text.red + text.green + text.blue > 1.5 ? SIDE_DARK : SIDE_LIGHT;
}

// The colours of one variant of Breeze, to go above the desktop's, which both variants take.
static GtkCssProvider *breeze_colors(Side side) {
  static GtkCssProvider *providers[3];
  if (providers[side])
    return providers[side];
  g_autofree char *sheet = breeze_sheet(side == SIDE_DARK ? "dark" : NULL);
  // The colours come first. With the rules behind them, we would overrule the app's own.
  g_auto(GStrv) lines = g_strsplit(sheet, "\n", -1);
  g_autoptr(GString) css = g_string_new(NULL);
  // Those that have the accent stay the desktop's.
  const char *accented = "^@define-color theme_(\\w+_decoration|(hovering_)?selected)_";
  for (char **line = lines; *line && g_str_has_prefix(*line, "@define-color"); line++)
    if (!g_regex_match_simple(accented, *line, 0, 0))
      g_string_append(css, *line);
  // Only such a desktop defines these.
  g_string_append(css,
                  "@define-color theme_header_background_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_background_backdrop_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_background_light_breeze @theme_bg_color_breeze;"
                  "@define-color theme_header_foreground_breeze @theme_fg_color_breeze;"
                  "@define-color theme_header_foreground_backdrop_breeze @theme_fg_color_breeze;");
  // It also draws the window's buttons as pictures in its own colours, in place of their icons.
  g_string_append(css,
                  "button.titlebutton { background-image: none; }"
                  "button.titlebutton image { color: @theme_fg_color_breeze; }"
                  "button.titlebutton:hover image { color: @theme_selected_bg_color_breeze; }");
  providers[side] = gtk_css_provider_new();
  load(providers[side], css->str);
  return providers[side];
}

static void set_breeze_colors(Side side) {
  static Side shown;
  if (side == shown)
    return;
  if (shown)
    remove_provider(breeze_colors(shown));
  if (side)
    add_provider(breeze_colors(side));
  shown = side;
}

void drop_colors(void) { set_breeze_colors(SIDE_NONE); }

// Both follow the portal. libadwaita has a style sheet of its own, and warns of any preference.
// Firefox's engine would take our theme for the desktop's, and go back to it by day.
static gboolean themes_itself(void) {
  void *library =
      dlopen(GTK_MAJOR_VERSION == 4 ? "libadwaita-1.so.0" : "libxul.so", RTLD_LAZY | RTLD_NOLOAD);
  return library && dlclose(library) == 0;
}

gboolean has_high_contrast(void) {
  g_autofree char *usual = overlay_usual_theme();
  g_autofree char *lowercase = g_ascii_strdown(usual, -1);
  return strstr(lowercase, "contrast") != NULL;
}

gboolean app_has_chosen(void) { return overlay_app_has_theme() || overlay_apps_preference(); }

static gboolean may_paint(Side side) {
  const Side apps = overlay_apps_preference();
  return side && !overlay_app_has_theme() && (!apps || apps == side) && !themes_itself();
}

// The usual theme's partner, or else that theme, for the sake of its other variant.
static const char *likeliest_theme(void) {
  g_autofree char *usual = overlay_usual_theme();
  return order_partner("gtk-theme", usual);
}

// Asked for a dark variant that a theme lacks, GTK 4 takes its own theme, of ordinary contrast.
static void set_theme(const char *theme, Side side) {
  overlay_set_theming(
      (Theming){theme, side == SIDE_DARK && has_high_contrast() ? SIDE_NONE : side});
}

void paint_in_advance(Side side) {
  if (may_paint(side))
    set_theme(likeliest_theme(), side);
}

static gboolean try_theme(const char *theme, Side side) {
  set_theme(theme, side);
  g_autofree char *usual = overlay_usual_theme();
  const gboolean is_breeze = g_str_has_prefix(*theme ? theme : usual, "Breeze");
  if (!is_breeze || !desktop_reloads_colors) {
    set_breeze_colors(SIDE_NONE);
    if (frame_side() == side)
      return TRUE;
  }
  set_breeze_colors(is_breeze ? side : SIDE_NONE);
  return is_breeze && frame_side() == side;
}

gboolean paint(Side side) {
  if (may_paint(side)) {
    if (try_theme(likeliest_theme(), side))
      return TRUE;
    const char *sessions = order_value("gtk-theme");
    if (!has_high_contrast() &&
        ((*sessions && try_theme(sessions, side)) || try_theme("Adwaita", side)))
      return TRUE;
  }
  set_breeze_colors(SIDE_NONE);
  overlay_set_theming((Theming){NULL, SIDE_NONE});
  return FALSE;
}

void paint_icons(gboolean is_wanted) {
  g_autofree char *usual = overlay_usual_icons();
  overlay_set_icons(is_wanted ? order_partner("icon-theme", usual) : NULL);
}
