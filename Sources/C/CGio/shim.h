#include <gio/gio.h>
#include <json-glib/json-glib.h>
