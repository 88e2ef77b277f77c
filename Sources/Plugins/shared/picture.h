// Measures a picture of one of the app's windows. Only a few numbers come of it.
#pragma once

#include "front-link.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Themes fade from one colour to the next, and some apps answer a change with one of their own.
enum { SETTLING_MS = 300 };
// A report that is asked for sooner repeats the last measurement.
enum { MEASUREMENT_LIFE_MS = 500 };
// Of a larger window, only this much is pictured, from the corner that has its menus.
enum { PICTURE_WIDTH = 1600, PICTURE_HEIGHT = 1000 };

typedef struct {
  int x, y, width, height;
} Area;

typedef struct {
  // Premultiplied ARGB, with no padding.
  const uint32_t *pixels;
  int width, height;
  int faint_texts, icons, faint_icons;
  // Dark buttons and fields, in a panel that the app itself draws white.
  int patches;
} Picture;

// From 0 for black to 255.
int gray_of(int red, int green, int blue);

// Unknown where another part of the app, such as a browser's engine, draws most of the window.
Shares picture_shares(const Picture *picture, Side frame);

// `ink` is the grey that the toolkit has for that text.
void picture_check_text(Picture *picture, Area area, int ink);
void picture_check_icon(Picture *picture, Area area, Side frame);
void picture_check_control(Picture *picture, Area area, Side frame);
// By all that has been checked.
bool picture_is_legible(const Picture *picture);

#ifdef __cplusplus
}
#endif
