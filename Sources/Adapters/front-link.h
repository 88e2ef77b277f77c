// An adapter's line to duskd's front, which says what to paint.
//
// It has an sd-bus connection of its own. GDBus and QtDBus would each start a thread, and libdbus
// has global state, so that an app's call of dbus_shutdown would make our next call abort it.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PAINT_NOTHING, PAINT_DARK, PAINT_LIGHT } Paint;

typedef struct {
  Paint paint;
  // The path of a .colors file, and the names of two themes. Each may be empty.
  const char *colors;
  const char *gtk_theme;
  const char *icon_theme;
  // The program may only render to files, so it is left alone until it shows a window.
  bool from_first_window;
  // The app will keep the colours that it finds before its first widget.
  bool from_start;
} PaintOrder;

typedef struct FrontLink FrontLink;

typedef void PaintHandler(const PaintOrder *order, void *context);

// Asks, and waits up to 100 ms for the answer. Returns NULL if there is no bus.
FrontLink *front_link_open(PaintHandler *handler, void *context);

// Call front_link_read when this is readable.
int front_link_descriptor(const FrontLink *link);

// Never blocks. Returns 0 once the bus has gone, and the descriptor with it.
int front_link_read(FrontLink *link);

void front_link_close(FrontLink *link);

#ifdef __cplusplus
}
#endif
