#pragma once

#include <QPalette>
#include <QString>

// The palette of one of KDE's .colors files. If that cannot be read, a built-in one.
QPalette paletteFromColors(const QString &path, bool dark);
