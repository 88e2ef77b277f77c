#include "picture.h"

#include <math.h>
#include <stdlib.h>

enum { GRAYS = 256, DARK_BELOW = 100, LIGHT_ABOVE = 170, FAINT_TEXT = 60, FAINT_ICON = 40 };
// The greys of a button's gradient are this close together, and those of a photograph are not.
enum { FLAT_RANGE = 12 };

typedef struct {
  int counts[GRAYS];
  int samples, opaque;
  // Without a tint, such as a tag or a note has.
  int whites;
  int darkest, lightest, commonest;
} Grays;

// Light adds up by the squares. A plain mean would take a link's blue for darker than it looks.
int gray_of(int red, int green, int blue) {
  return (int)sqrtf((float)(27 * red * red + 92 * green * green + 9 * blue * blue) / 128);
}

static Side side_of(int gray) {
  return gray < DARK_BELOW ? SIDE_DARK : gray > LIGHT_ABOVE ? SIDE_LIGHT : SIDE_NONE;
}

static bool is_opposite(int gray, Side side) {
  return side_of(gray) != side && side_of(gray) != SIDE_NONE;
}

static Grays count_grays(const Picture *picture, Area area, int step) {
  Grays grays = {.darkest = GRAYS};
  // Most pixels are like the one before.
  uint32_t last = 0;
  int gray = 0;
  for (int y = area.y < 0 ? 0 : area.y; y < area.y + area.height && y < picture->height;
       y += step) {
    for (int x = area.x < 0 ? 0 : area.x; x < area.x + area.width && x < picture->width;
         x += step) {
      const uint32_t pixel = picture->pixels[(size_t)y * picture->width + x];
      grays.samples++;
      if (pixel >> 24 < 0xf0)
        continue;
      if (pixel != last)
        gray = gray_of((uint8_t)(pixel >> 16), (uint8_t)(pixel >> 8), (uint8_t)pixel);
      last = pixel;
      grays.opaque++;
      grays.whites += (pixel & 0xf0f0f0) == 0xf0f0f0;
      grays.darkest = gray < grays.darkest ? gray : grays.darkest;
      grays.lightest = gray > grays.lightest ? gray : grays.lightest;
      if (++grays.counts[gray] > grays.counts[grays.commonest])
        grays.commonest = gray;
    }
  }
  return grays;
}

Shares picture_shares(const Picture *picture, Side frame) {
  const Grays grays = count_grays(picture, (Area){0, 0, picture->width, picture->height}, 3);
  if (grays.opaque <= grays.samples / 3)
    return (Shares){0};
  long same = 0, other = 0, band = 0;
  for (int gray = 0; gray < GRAYS; gray++) {
    if (side_of(gray) == frame)
      same += grays.counts[gray];
    band += is_opposite(gray, frame) ? grays.counts[gray] : 0;
    if (gray >= FLAT_RANGE && is_opposite(gray - FLAT_RANGE, frame))
      band -= grays.counts[gray - FLAT_RANGE];
    other = band > other ? band : other;
  }
  return (Shares){true, 100 * same / grays.opaque, 100 * other / grays.opaque};
}

// A border or a focus ring would pass for ink.
static Grays count_inside(const Picture *picture, Area area) {
  const int margin = area.height > 20 && area.width > 20 ? 5 : 0;
  return count_grays(
      picture,
      (Area){area.x + margin, area.y + margin, area.width - 2 * margin, area.height - 2 * margin},
      1);
}

void picture_check_text(Picture *picture, Area area, int ink) {
  // The pixels alone would also count text that is covered, and the ink alone a style's own
  // colours.
  if (abs(ink - count_grays(picture, area, 4).commonest) >= FAINT_TEXT)
    return;
  const Grays grays = count_inside(picture, area);
  if (grays.opaque > 0 && grays.lightest - grays.darkest < FAINT_TEXT)
    picture->faint_texts++;
}

void picture_check_icon(Picture *picture, Area area, Side frame) {
  const Grays grays = count_inside(picture, area);
  if (grays.opaque == 0)
    return;
  const int contrast = grays.lightest - grays.darkest;
  // Where nothing at all shows on the frame's own colour, the icon is empty or covered.
  const bool is_drawn = contrast > 3 || is_opposite(grays.commonest, frame);
  picture->icons += is_drawn;
  picture->faint_icons += is_drawn && contrast < FAINT_ICON;
}

static bool is_white(const Picture *picture, Area area) {
  const Grays grays = count_grays(picture, area, 1);
  return grays.whites > grays.samples / 2;
}

void picture_check_control(Picture *picture, Area area, Side frame) {
  picture->patches += frame == SIDE_DARK &&
                      is_white(picture, (Area){area.x, area.y - 2, area.width, 1}) &&
                      is_white(picture, (Area){area.x, area.y + area.height + 1, area.width, 1});
}

// A single icon may be dim by design, and a button or two may float over a page.
bool picture_is_legible(const Picture *picture) {
  return picture->faint_texts == 0 && picture->patches < 3 &&
         (picture->faint_icons < 2 || picture->faint_icons < picture->icons / 4);
}
