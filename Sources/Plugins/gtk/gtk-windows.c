#include "gtk-windows.h"

#include "title-bar.h"

#if GTK_MAJOR_VERSION == 3
#include <gdk/gdkwayland.h>
#include <gdk/gdkx.h>
#else
#include <gdk/wayland/gdkwayland.h>
#include <gdk/x11/gdkx.h>
#endif

// A window that is hidden or minimised gets no frames.
enum { FRAME_PATIENCE_MS = 300 };

static struct {
  // Weak, since the frame may never come.
  GtkWidget *window;
  GObject *source;
  gulong handler;
  guint deadline;
  Side frame;
  void (*done)(const Picture *picture);
} request;

static void finish(cairo_surface_t *image);

static int picture_width(void) {
  return MIN(gtk_widget_get_allocated_width(request.window), PICTURE_WIDTH);
}

static int picture_height(void) {
  return MIN(gtk_widget_get_allocated_height(request.window), PICTURE_HEIGHT);
}

static cairo_surface_t *new_image(void) {
  return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, picture_width(), picture_height());
}

#if GTK_MAJOR_VERSION == 3
gboolean is_proper_window(gpointer widget) {
  return GTK_IS_WINDOW(widget) && !GTK_IS_OFFSCREEN_WINDOW(widget) &&
         gtk_window_get_window_type(widget) == GTK_WINDOW_TOPLEVEL;
}

static uint32_t x11_window(GtkWidget *window) {
  GdkWindow *native = gtk_widget_get_window(window);
  return GDK_IS_X11_WINDOW(native) ? gdk_x11_window_get_xid(native) : 0;
}

static struct wl_surface *wayland_surface(GtkWidget *window) {
  return gdk_wayland_window_get_wl_surface(gtk_widget_get_window(window));
}

static GdkRectangle area_of(GtkWidget *widget) {
  GdkRectangle area = {0, 0, gtk_widget_get_allocated_width(widget),
                       gtk_widget_get_allocated_height(widget)};
  return gtk_widget_translate_coordinates(widget, request.window, 0, 0, &area.x, &area.y)
             ? area
             : (GdkRectangle){0};
}

static GdkRGBA ink_of(GtkWidget *widget) {
  GtkStyleContext *style = gtk_widget_get_style_context(widget);
  GdkRGBA ink;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &ink);
  return ink;
}

static const char *typed_text(GtkWidget *widget) {
  return GTK_IS_ENTRY(widget) ? gtk_entry_get_text(GTK_ENTRY(widget)) : "";
}

static void collect(GtkWidget *child, gpointer children) { g_ptr_array_add(children, child); }

static void list_children(GtkWidget *widget, GPtrArray *children) {
  if (GTK_IS_CONTAINER(widget))
    gtk_container_forall(GTK_CONTAINER(widget), collect, children);
}

// It copies what has just been drawn, so none of the app's code runs out of its turn.
static gboolean drawn(GtkWidget *window, cairo_t *canvas) {
  GdkRectangle clip;
  if (!gtk_cairo_should_draw_window(canvas, gtk_widget_get_window(window)) ||
      !gdk_cairo_get_clip_rectangle(canvas, &clip) || clip.height < picture_height() * 3 / 4)
    return FALSE;
  cairo_surface_t *image = new_image();
  cairo_t *copy = cairo_create(image);
  cairo_set_source_surface(copy, cairo_get_group_target(canvas), 0, 0);
  cairo_matrix_t matrix;
  cairo_get_matrix(canvas, &matrix);
  cairo_pattern_set_matrix(cairo_get_source(copy), &matrix);
  cairo_pattern_set_filter(cairo_get_source(copy), CAIRO_FILTER_FAST);
  cairo_set_operator(copy, CAIRO_OPERATOR_SOURCE);
  cairo_paint(copy);
  cairo_destroy(copy);
  finish(image);
  return FALSE;
}

static void await_frame(void) {
  g_set_weak_pointer(&request.source, G_OBJECT(request.window));
  request.handler = g_signal_connect_after(request.source, "draw", G_CALLBACK(drawn), NULL);
  gtk_widget_queue_draw_area(request.window, 0, 0, picture_width(), picture_height());
}
#else
gboolean is_proper_window(gpointer widget) { return GTK_IS_WINDOW(widget); }

static uint32_t x11_window(GtkWidget *window) {
  GdkSurface *native = gtk_native_get_surface(GTK_NATIVE(window));
  return GDK_IS_X11_SURFACE(native) ? gdk_x11_surface_get_xid(native) : 0;
}

static struct wl_surface *wayland_surface(GtkWidget *window) {
  return gdk_wayland_surface_get_wl_surface(gtk_native_get_surface(GTK_NATIVE(window)));
}

static GdkRectangle area_of(GtkWidget *widget) {
  graphene_rect_t area;
  // A popover is drawn apart from its window.
  if (gtk_widget_get_native(widget) != GTK_NATIVE(request.window) ||
      !gtk_widget_compute_bounds(widget, request.window, &area))
    return (GdkRectangle){0};
  return (GdkRectangle){(int)area.origin.x, (int)area.origin.y, (int)area.size.width,
                        (int)area.size.height};
}

static GdkRGBA ink_of(GtkWidget *widget) {
  GdkRGBA ink;
  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
  return ink;
}

static const char *typed_text(GtkWidget *widget) {
  return GTK_IS_TEXT(widget) ? gtk_editable_get_text(GTK_EDITABLE(widget)) : "";
}

static void list_children(GtkWidget *widget, GPtrArray *children) {
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    g_ptr_array_add(children, child);
}

// It replays what has just been drawn, so none of the app's code runs.
static void drawn(void) {
  if (!request.window || !gtk_widget_get_mapped(request.window))
    return;
  cairo_surface_t *image = new_image();
  g_autoptr(GdkPaintable) contents = gtk_widget_paintable_new(request.window);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  gdk_paintable_snapshot(contents, snapshot, gdk_paintable_get_intrinsic_width(contents),
                         gdk_paintable_get_intrinsic_height(contents));
  g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
  guchar *pixels = cairo_image_surface_get_data(image);
  if (node && pixels) {
    const graphene_rect_t area = {.size = {(float)picture_width(), (float)picture_height()}};
    g_autoptr(GdkTexture) texture = gsk_renderer_render_texture(
        gtk_native_get_renderer(GTK_NATIVE(request.window)), node, &area);
    gdk_texture_download(texture, pixels, cairo_image_surface_get_stride(image));
  }
  finish(image);
}

static void await_frame(void) {
  g_set_weak_pointer(&request.source, G_OBJECT(gtk_widget_get_frame_clock(request.window)));
  request.handler = g_signal_connect(request.source, "after-paint", drawn, NULL);
  gdk_frame_clock_request_phase(GDK_FRAME_CLOCK(request.source), GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
}
#endif

static gboolean has_text(GtkWidget *widget) {
  if (GTK_IS_TEXT_VIEW(widget))
    return gtk_text_buffer_get_char_count(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget))) > 1;
  const char *text =
      GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget)) : typed_text(widget);
  for (; text && *text; text = g_utf8_next_char(text)) {
    if (g_unichar_isalnum(g_utf8_get_char(text)))
      return TRUE;
  }
  return FALSE;
}

static void check(GtkWidget *widget, Picture *picture, GdkRectangle visible) {
  const GdkRectangle whole = area_of(widget);
  // These are faint on purpose.
  if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
      gtk_widget_get_opacity(widget) < 1 || !gdk_rectangle_intersect(&whole, &visible, &visible))
    return;
  const Area area = {visible.x, visible.y, visible.width, visible.height};
  const GdkRGBA ink = ink_of(widget);
  if (has_text(widget) && ink.alpha > 0.5)
    picture_check_text(
        picture, area,
        gray_of((int)(255 * ink.red), (int)(255 * ink.green), (int)(255 * ink.blue)));
  if (GTK_IS_BUTTON(widget) || GTK_IS_ENTRY(widget))
    picture_check_control(picture, area, request.frame);
  if (GTK_IS_IMAGE(widget) && gtk_image_get_storage_type(GTK_IMAGE(widget)) != GTK_IMAGE_EMPTY)
    picture_check_icon(picture, area, request.frame);
  g_autoptr(GPtrArray) children = g_ptr_array_new();
  list_children(widget, children);
  for (guint index = 0; index < children->len; index++)
    check(children->pdata[index], picture, visible);
}

static void end_request(void) {
  if (request.source && g_signal_handler_is_connected(request.source, request.handler))
    g_signal_handler_disconnect(request.source, request.handler);
  g_clear_weak_pointer(&request.source);
  g_clear_weak_pointer(&request.window);
  g_clear_handle_id(&request.deadline, g_source_remove);
}

static void finish(cairo_surface_t *image) {
  cairo_surface_flush(image);
  Picture picture = {.pixels = (const void *)cairo_image_surface_get_data(image),
                     .width = cairo_image_surface_get_width(image),
                     .height = cairo_image_surface_get_height(image)};
  if (picture.pixels)
    check(request.window, &picture, (GdkRectangle){0, 0, picture.width, picture.height});
  end_request();
  request.done(picture.pixels ? &picture : NULL);
  cairo_surface_destroy(image);
}

static gboolean is_late(gpointer unused G_GNUC_UNUSED) {
  request.deadline = 0;
  request.done(NULL);
  return G_SOURCE_REMOVE;
}

static GList *shown_windows(void) {
  g_autoptr(GList) all = gtk_window_list_toplevels();
  GList *shown = NULL;
  for (GList *each = all; each; each = each->next) {
    if (is_proper_window(each->data) && gtk_widget_get_mapped(each->data) &&
        gtk_widget_get_display(each->data) == gdk_display_get_default())
      shown = g_list_prepend(shown, each->data);
  }
  return shown;
}

static gint larger_first(gconstpointer one, gconstpointer other) {
  GtkWidget *windows[] = {(GtkWidget *)one, (GtkWidget *)other};
  return gtk_widget_get_allocated_width(windows[1]) * gtk_widget_get_allocated_height(windows[1]) -
         gtk_widget_get_allocated_width(windows[0]) * gtk_widget_get_allocated_height(windows[0]);
}

void picture_main_window(Side frame, void (*done)(const Picture *picture)) {
  end_request();
  g_autoptr(GList) windows = g_list_sort(shown_windows(), larger_first);
  if (!windows) {
    done(NULL);
    return;
  }
  g_set_weak_pointer(&request.window, windows->data);
  request.frame = frame;
  request.done = done;
  request.deadline = g_timeout_add(FRAME_PATIENCE_MS, is_late, NULL);
  await_frame();
}

typedef struct {
  char *colors;
  // NULL on X11.
  struct wl_proxy *palette;
} TitleBar;

#define TITLE_BAR "duskd-title-bar"

static void free_title_bar(gpointer data) {
  TitleBar *bar = data;
  g_clear_pointer(&bar->palette, title_bar_release);
  g_free(bar->colors);
  g_free(bar);
}

static void forget_title_bar(GObject *window) {
  g_signal_handlers_disconnect_by_func(window, forget_title_bar, NULL);
  g_object_set_data(window, TITLE_BAR, NULL);
}

static void set_title_bar(gpointer window, gpointer colors) {
  TitleBar *bar = g_object_get_data(window, TITLE_BAR);
  if (g_str_equal(colors, bar ? bar->colors : ""))
    return;
  if (!bar) {
    bar = g_new0(TitleBar, 1);
    GdkDisplay *display = gtk_widget_get_display(window);
    if (GDK_IS_WAYLAND_DISPLAY(display))
      bar->palette =
          title_bar_new(gdk_wayland_display_get_wl_display(display), wayland_surface(window));
    g_object_set_data_full(window, TITLE_BAR, bar, free_title_bar);
    g_signal_connect(window, "unmap", G_CALLBACK(forget_title_bar), NULL);
  }
  g_free(bar->colors);
  bar->colors = g_strdup(colors);
  if (bar->palette) {
    title_bar_set(bar->palette, colors);
  } else if (x11_window(window)) {
    gdk_display_sync(gtk_widget_get_display(window));
    title_bar_set_on_x11(x11_window(window), colors);
  }
}

void set_title_bars(const char *colors) {
  g_autoptr(GList) windows = shown_windows();
  g_list_foreach(windows, set_title_bar, (gpointer)colors);
}
