// Paints a GTK 3 or 4 app dark or light, as duskd says, and sees what came of it. GTK3_MODULES
// loads it into GTK 3. GTK 4 has no modules, but loads all that it finds in GTK_PATH's input
// methods.
#include "gtk-overlay.h"
#include "gtk-paint.h"
#include "gtk-windows.h"

#include <glib-unix.h>

// libhandy says light once, before it has asked the portal. An app that goes on would answer each
// new paint with a new write.
enum { MOST_OVERRULINGS = 1 };

static struct {
  // The default display is open, so that GTK has a theme.
  gboolean has_display;
  gboolean has_window;
  gboolean is_painted;
  // For as long as the order and the theme stay the same.
  gboolean has_taken_back;
  // How often the app has written against the present order.
  int overrulings;
  // The last measurement found faint text, which may have been in the middle of a fade.
  gboolean needs_second_look;
  gboolean is_measuring;
  guint repaint;
  guint settling;
  gint64 measurement_expiry;
  Report report;
} state;

static Side ordered(const char *key) {
  const gboolean waits =
      (order_says("from", "first-window") || order_says("from", "first-widget")) &&
      !state.has_window;
  return waits || state.has_taken_back ? SIDE_NONE : order_side(key);
}

static void send_report(void) {
  state.report.frame = state.has_display && state.has_window ? frame_side() : SIDE_NONE;
  state.report.told = order_side("scheme");
  state.report.app_has_chosen = app_has_chosen();
  state.report.has_high_contrast = has_high_contrast();
  front_link_report(&state.report);
}

static void repaint_soon(void);
static void measure_when_settled(void);

static void measured(const Picture *picture) {
  state.is_measuring = FALSE;
  // It has been painted again meanwhile.
  if (state.settling)
    return;
  const gboolean is_faint = picture && state.is_painted && !picture_is_legible(picture);
  state.needs_second_look = is_faint && !state.needs_second_look;
  if (state.needs_second_look) {
    measure_when_settled();
    return;
  }
  if (picture && state.has_display) {
    const Side frame = frame_side();
    state.report.shares[frame] = picture_shares(picture, frame);
    state.measurement_expiry = g_get_monotonic_time() + MEASUREMENT_LIFE_MS * (gint64)1000;
    if (state.is_painted) {
      state.has_taken_back = is_faint;
      state.report.was_illegible[frame] = state.has_taken_back;
      if (state.has_taken_back)
        repaint_soon();
    }
  }
  send_report();
}

static gboolean measure(gpointer unused G_GNUC_UNUSED) {
  state.settling = 0;
  state.is_measuring = TRUE;
  if (state.has_display && (state.is_painted || front_link_awaits_picture()))
    picture_main_window(frame_side(), measured);
  else
    measured(NULL);
  return G_SOURCE_REMOVE;
}

static void measure_when_settled(void) {
  g_clear_handle_id(&state.settling, g_source_remove);
  state.settling = g_timeout_add(SETTLING_MS, measure, NULL);
}

static void match_title_bars(void) {
  set_title_bars(state.is_painted ? order_value("title-bar") : "");
}

static gboolean repaint(gpointer unused G_GNUC_UNUSED) {
  state.repaint = 0;
  state.measurement_expiry = 0;
  state.needs_second_look = FALSE;
  if (!state.has_display)
    return G_SOURCE_REMOVE;
  state.is_painted = paint(state.overrulings > MOST_OVERRULINGS ? SIDE_NONE : ordered("scheme"));
  paint_icons(ordered("icon-side") && ordered("icon-side") == frame_side());
  match_title_bars();
  if (state.has_window)
    measure_when_settled();
  return G_SOURCE_REMOVE;
}

// GTK may be in the middle of a change of its own. This still runs before its next frame.
static void repaint_soon(void) {
  if (!state.repaint)
    state.repaint = g_idle_add_full(G_PRIORITY_HIGH, repaint, NULL, NULL);
}

static void usual_changed(void) {
  state.has_taken_back = FALSE;
  repaint_soon();
}

static void order_changed(void *context G_GNUC_UNUSED) {
  state.overrulings = 0;
  usual_changed();
}

static void overruled(void) {
  state.overrulings++;
  drop_colors();
}

static void report_wanted(void *context G_GNUC_UNUSED) {
  if (state.repaint && state.has_window)
    return;
  if (state.settling || state.is_measuring)
    return;
  if (!front_link_awaits_picture() || g_get_monotonic_time() < state.measurement_expiry)
    send_report();
  else
    measure(NULL);
}

static void mapped(void) {
  match_title_bars();
  if (state.is_painted)
    measure_when_settled();
}

// It hears of every widget.
static gboolean realized(GSignalInvocationHint *hint G_GNUC_UNUSED, guint count G_GNUC_UNUSED,
                         const GValue *arguments, gpointer unused G_GNUC_UNUSED) {
  GObject *widget = g_value_get_object(arguments);
  if (!is_proper_window(widget))
    return TRUE;
  g_signal_handlers_disconnect_by_func(widget, mapped, NULL);
  g_signal_connect_after(widget, "map", mapped, NULL);
  if (!state.has_window) {
    state.has_window = TRUE;
    // The app may also have brought a style sheet or libadwaita by now.
    if (ordered("scheme") || ordered("icon-side")) {
      g_clear_handle_id(&state.repaint, g_source_remove);
      repaint(NULL);
    }
  }
  return TRUE;
}

static gboolean readable(int descriptor G_GNUC_UNUSED, GIOCondition events G_GNUC_UNUSED,
                         gpointer unused G_GNUC_UNUSED) {
  return front_link_read();
}

static void before_first_theme(void) {
  if (!front_link_open((FrontListener){order_changed, report_wanted, NULL}))
    return;
  g_unix_fd_add(front_link_descriptor(), G_IO_IN | G_IO_HUP | G_IO_ERR, readable, NULL);
  paint_in_advance(ordered("scheme"));
}

static void display_closed(void) { state.has_display = FALSE; }

static void display_opened(void) {
  static gboolean has_run;
  GdkDisplay *display = gdk_display_get_default();
  if (has_run || !display)
    return;
  has_run = state.has_display = TRUE;
  overlay_attach(gtk_settings_get_default());
  g_signal_connect(display, "closed", display_closed, NULL);
  // The signal exists only once the class does.
  g_type_class_ref(GTK_TYPE_WIDGET);
  g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, realized, NULL, NULL);
  g_clear_handle_id(&state.repaint, g_source_remove);
  repaint(NULL);
}

static void start(void) {
  static gboolean has_run;
  if (has_run)
    return;
  has_run = TRUE;
  overlay_install(before_first_theme, usual_changed, overruled);
  g_signal_connect_after(gdk_display_manager_get(), "notify::default-display", display_opened,
                         NULL);
  display_opened();
}

#pragma GCC visibility push(default)
#if GTK_MAJOR_VERSION == 3
void gtk_module_init(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED) { start(); }
// With this, GTK starts us before it opens a display, and so before it loads a theme.
void gtk_module_display_init(GdkDisplay *display G_GNUC_UNUSED) {}
#else
void g_io_module_load(GIOModule *module G_GNUC_UNUSED) { start(); }
void g_io_module_unload(GIOModule *module G_GNUC_UNUSED) {}
#endif
#pragma GCC visibility pop
