// Gives a Qt app the look that the order names, and takes it off again.
#pragma once

#include "front-link.h"

#include <QPalette>
#include <QString>

#include <optional>

// By the palette.
Side frameSide();

class Paint {
public:
  // Replaces whatever was painted. SIDE_NONE paints nothing, unless the app would then stay on
  // `illegibleSide`.
  void apply(Side side, Side iconSide, Side illegibleSide);

  // Also where the platform theme has set the palette, and we only the rest.
  bool hasTakenPart() const { return colors || !namedScheme.isEmpty(); }
  bool hasColors() const { return colors.has_value(); }
  // Whether nobody has painted over our colours.
  bool isIntact() const;
  bool appHasChosen() const { return hasChosen; }

private:
  // What we have put in place, and what was there.
  struct Colors {
    QString path;
    QColor window;
    QString formerPath;
    QPalette formerPalette;
  };
  struct Icons {
    QString name;
    // Empty for the desktop's.
    QString formerName;
  };

  std::optional<Colors> colors;
  // Where we have named a file of colours, and left the palette alone.
  QString namedScheme;
  std::optional<Icons> icons;
  std::optional<Icons> fallbackIcons;
  // Of the last palette that proved to be the app's own.
  QColor appsOwnWindow;
  QColor lastWindow;
  bool hasChosen = false;

  void applyColors(Side side, const QString &path);
  void undoColors();
  void applyIcons();
  void undoIcons();
  bool hasOwnPalette();
};
