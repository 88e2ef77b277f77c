#include "title-bar.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

// On a connection of our own, where an error for a window that has gone cannot end the app.
void title_bar_set_on_x11(uint32_t window, const char *colors) {
  static const char name[] = "_KDE_NET_WM_COLOR_SCHEME";
  xcb_connection_t *server = xcb_connect(NULL, NULL);
  xcb_intern_atom_reply_t *property =
      xcb_intern_atom_reply(server, xcb_intern_atom(server, 1, strlen(name), name), NULL);
  if (property && property->atom != XCB_ATOM_NONE) {
    const xcb_void_cookie_t request =
        *colors ? xcb_change_property_checked(server, XCB_PROP_MODE_REPLACE, window, property->atom,
                                              XCB_ATOM_STRING, 8, strlen(colors), colors)
                : xcb_delete_property_checked(server, window, property->atom);
    free(xcb_request_check(server, request));
  }
  free(property);
  xcb_disconnect(server);
}
