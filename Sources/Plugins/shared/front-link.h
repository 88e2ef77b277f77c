// An adapter's line to duskd: the front sends it an order, which says what to paint, and the daemon
// asks it for a report of what came of that. A process has one line for each adapter.
//
// It is an sd-bus connection of its own. GDBus and QtDBus would each start a thread, and libdbus
// has global state, so that an app's call of dbus_shutdown would make our next call abort it.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SIDE_NONE, SIDE_DARK, SIDE_LIGHT } Side;

// How much of a window, in percent, has the side of its frame; and how much is one flat colour of
// the other side.
typedef struct {
  bool is_known;
  unsigned same, other;
} Shares;

typedef struct {
  // What the toolkit's colours are. SIDE_NONE while it has no window.
  Side frame;
  // The side in the order that they are the answer to.
  Side told;
  // The app has set a theme, a palette or a preference itself.
  bool app_has_chosen;
  bool has_high_contrast;
  // On each side: whether the paint had to be taken back, and what was last seen.
  bool was_illegible[3];
  Shares shares[3];
} Report;

typedef struct {
  void (*order_changed)(void *context);
  // Answer with front_link_report, now or later.
  void (*report_wanted)(void *context);
  void *context;
} FrontListener;

// Asks, and waits up to 100 ms for the first order, of which the listener is not told.
bool front_link_open(FrontListener listener);

// Call front_link_read when this is readable.
int front_link_descriptor(void);

// Never blocks. Returns false once the bus has gone, and the descriptor with it.
bool front_link_read(void);

// Whether the user waits for a report. Any other is made of what has been seen before.
bool front_link_awaits_picture(void);
// Does nothing unless one is awaited.
void front_link_report(const Report *report);

void front_link_close(void);

// False until the portal has answered.
bool order_is_known(void);
// The order's keys are listed in PaintOrder.swift. A missing one gives "".
const char *order_value(const char *key);
Side order_side(const char *key);
bool order_says(const char *key, const char *value);
// What takes the place of a theme, where `role` is "gtk-theme" or "icon-theme".
const char *order_partner(const char *role, const char *name);

#ifdef __cplusplus
}
#endif
