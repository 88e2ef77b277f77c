#include "gtk-overlay.h"

#define THEME "gtk-theme-name"
#define ICONS "gtk-icon-theme-name"
#define PREFERS_DARK "gtk-application-prefer-dark-theme"
// From GTK 4.20, with these values.
#define COLOR_SCHEME "gtk-interface-color-scheme"
enum { COLOR_SCHEME_DARK = 2, COLOR_SCHEME_LIGHT = 3 };

static struct {
  GObject *settings;
  GObjectGetPropertyFunc get_usual;
  GObjectSetPropertyFunc set_usual;
  void (*before_first_theme)(void);
  void (*usual_changed)(void);
  void (*app_overruled)(void);
  char *theme;
  char *icons;
  // The side that we paint, which we lay over the preference only until the app has written that.
  Side side;
  Side preference;
  gboolean app_has_theme;
  Side apps_preference;
  // GTK has yet to read any of these, so it need not be told.
  gboolean is_starting;
  // The changes that we hear of are our own.
  gboolean is_announcing;
  // On a new scheme, GTK parses its theme again without that theme's resources, and has no style.
  gboolean needs_reload;
} overlay;

static gboolean is(const GParamSpec *property, const char *name) {
  return g_str_equal(property->name, name);
}

static GParamSpec *find(const char *name) {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(overlay.settings), name);
}

static char *usual_text(const char *name) {
  GParamSpec *property = find(name);
  g_auto(GValue) value = G_VALUE_INIT;
  overlay.get_usual(overlay.settings, property->param_id, g_value_init(&value, G_TYPE_STRING),
                    property);
  return g_strdup(g_value_get_string(&value) ?: "");
}

char *overlay_usual_theme(void) { return usual_text(THEME); }
char *overlay_usual_icons(void) { return usual_text(ICONS); }
gboolean overlay_app_has_theme(void) { return overlay.app_has_theme; }
Side overlay_apps_preference(void) { return overlay.apps_preference; }

static void notified(GObject *settings G_GNUC_UNUSED, GParamSpec *property) {
  overlay.needs_reload |= !overlay.is_announcing && is(property, COLOR_SCHEME);
  if (!overlay.is_announcing && (is(property, THEME) || is(property, ICONS) ||
                                 is(property, PREFERS_DARK) || is(property, COLOR_SCHEME)))
    overlay.usual_changed();
}

static void attach(GObject *settings, gboolean is_starting) {
  if (overlay.settings)
    return;
  overlay.settings = g_object_ref(settings);
  g_signal_connect(settings, "notify", G_CALLBACK(notified), NULL);
  overlay.is_starting = is_starting;
  overlay.before_first_theme();
  overlay.is_starting = FALSE;
}

void overlay_attach(GtkSettings *settings) { attach(G_OBJECT(settings), FALSE); }

static void get_property(GObject *settings, guint id, GValue *value, GParamSpec *property) {
  if (is(property, THEME))
    attach(settings, TRUE);
  overlay.get_usual(settings, id, value, property);
  if (settings != overlay.settings)
    return;
  const gboolean dark = overlay.preference == SIDE_DARK;
  if (overlay.theme && is(property, THEME))
    g_value_set_string(value, overlay.theme);
  else if (overlay.icons && is(property, ICONS))
    g_value_set_string(value, overlay.icons);
  else if (overlay.preference && is(property, PREFERS_DARK))
    g_value_set_boolean(value, dark);
  else if (overlay.preference && is(property, COLOR_SCHEME))
    g_value_set_enum(value, dark ? COLOR_SCHEME_DARK : COLOR_SCHEME_LIGHT);
}

// Some apps read a name and write it back, which is no choice of theirs.
static gboolean is_echo(const GValue *value, const char *ours) {
  return ours && g_strcmp0(g_value_get_string(value), ours) == 0;
}

// The app's write takes effect at once, since it may read the colours straight afterwards.
static void set_property(GObject *settings, guint id, const GValue *value, GParamSpec *property) {
  if (settings == overlay.settings && is(property, THEME)) {
    g_autofree char *usual = overlay_usual_theme();
    if (is_echo(value, overlay.theme) || is_echo(value, usual))
      return;
    overlay.app_has_theme = TRUE;
    g_clear_pointer(&overlay.theme, g_free);
    overlay.app_overruled();
  } else if (settings == overlay.settings && is(property, ICONS)) {
    if (is_echo(value, overlay.icons))
      return;
    g_clear_pointer(&overlay.icons, g_free);
  } else if (settings == overlay.settings && is(property, PREFERS_DARK)) {
    overlay.apps_preference = g_value_get_boolean(value) ? SIDE_DARK : SIDE_LIGHT;
    if (overlay.side && overlay.side != overlay.apps_preference) {
      overlay.side = SIDE_NONE;
      g_clear_pointer(&overlay.theme, g_free);
      overlay.app_overruled();
    }
    overlay.preference = SIDE_NONE;
  }
  overlay.set_usual(settings, id, value, property);
}

void overlay_install(void (*before_first_theme)(void), void (*usual_changed)(void),
                     void (*app_overruled)(void)) {
  GObjectClass *class = g_type_class_ref(GTK_TYPE_SETTINGS);
  overlay.before_first_theme = before_first_theme;
  overlay.usual_changed = usual_changed;
  overlay.app_overruled = app_overruled;
  overlay.get_usual = class->get_property;
  overlay.set_usual = class->set_property;
  class->get_property = get_property;
  class->set_property = set_property;
}

static void announce(const char *name) {
  overlay.is_announcing = TRUE;
  g_object_notify(overlay.settings, name);
  overlay.is_announcing = FALSE;
}

// Each announcement has GTK parse a theme again, so only real changes get one. Returns whether
// there was any.
static gboolean change(const char *const *names, void (*apply)(const void *), const void *wanted) {
  enum { MOST = 3 };
  GValue before[MOST] = {G_VALUE_INIT};
  for (int index = 0; names[index] && find(names[index]); index++)
    g_object_get_property(overlay.settings, names[index], &before[index]);
  apply(wanted);
  gboolean has_announced = FALSE;
  for (int index = 0; names[index] && find(names[index]); index++) {
    g_auto(GValue) now = G_VALUE_INIT;
    g_object_get_property(overlay.settings, names[index], &now);
    if (!overlay.is_starting && g_param_values_cmp(find(names[index]), &now, &before[index]) != 0) {
      announce(names[index]);
      has_announced = TRUE;
    }
    g_value_unset(&before[index]);
  }
  return has_announced;
}

static void replace(char **name, const char *new) {
  g_autofree char *old = *name;
  *name = new &&*new ? g_strdup(new) : NULL;
}

static void apply_theming(const void *wanted) {
  const Theming *theming = wanted;
  replace(&overlay.theme, theming->theme);
  overlay.side = theming->preference;
  // An app that sets it may answer each announcement with another write, and so never return.
  overlay.preference = overlay.apps_preference ? SIDE_NONE : theming->preference;
}

static void apply_icons(const void *name) { replace(&overlay.icons, name); }

void overlay_set_theming(Theming theming) {
  const char *names[] = {THEME, PREFERS_DARK, COLOR_SCHEME, NULL};
  if ((change(names, apply_theming, &theming) || overlay.needs_reload) && find(COLOR_SCHEME)) {
    overlay.needs_reload = FALSE;
    // A theme such as Adwaita-dark overrules the scheme, and that outlasts the theme. At a start
    // they come in this order.
    announce(COLOR_SCHEME);
    announce(THEME);
  }
}

void overlay_set_icons(const char *name) {
  change((const char *[]){ICONS, NULL}, apply_icons, name);
}
