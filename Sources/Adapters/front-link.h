// An adapter's line to duskd's front, which says what to paint.
//
// It has a libdbus connection of its own, since GDBus and QtDBus would each start a thread.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PAINT_NOTHING, PAINT_DARK, PAINT_LIGHT } Paint;

typedef struct FrontLink FrontLink;

// `colors` is the path of a .colors file, or empty.
typedef void PaintHandler(Paint paint, const char *colors, void *context);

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
