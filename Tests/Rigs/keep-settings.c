// An LD_PRELOAD library that keeps GNOME Shell from freeing its GSettings. The shell deadlocks if
// its collector frees one just as dconf reports a change, with or without duskd: GJS and GIO then
// take two locks in opposite orders. The tests change settings often enough to meet that.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gio/gio.h>
#include <stdlib.h>

__attribute__((constructor)) static void spare_the_apps(void) { unsetenv("LD_PRELOAD"); }

GObject *g_object_new_with_properties(GType type, guint count, const char *names[],
                                      const GValue values[]) {
  __typeof__(g_object_new_with_properties) *make = dlsym(RTLD_NEXT, "g_object_new_with_properties");
  GObject *object = make(type, count, names, values);
  return G_IS_SETTINGS(object) ? g_object_ref(object) : object;
}
