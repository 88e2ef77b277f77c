// What the adapter does with QtWidgets. It is looked up, since linking it would load it into every
// QML app.
#pragma once

#include "picture.h"

#include <QPalette>

#include <optional>

// It sets no role, and so stands for the parent's palette, or the desktop's.
QPalette inheritedPalette();
void setPalette(const QPalette &palette);

// A widget under a style sheet, or a label with markup, keeps the colours that it has worked out,
// whatever the palette.
void reapplyStyleSheets();
void releaseMenuBars(Side frame);

struct Measurement {
  Shares shares;
  bool isLegible;
};

// Nothing if the app shows no window of widgets.
std::optional<Measurement> measureMainWindow(Side frame);
