#include "qt-paint.h"

#include "qt-colors.h"
#include "qt-widgets.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QIcon>
#include <QSettings>
#include <QStandardPaths>
#include <QStyleHints>

#include <dlfcn.h>
#include <utility>

namespace {

// KDE's style, icons, title bars and widgets take their colours from the file that this names.
constexpr char schemeProperty[] = "KDE_COLOR_SCHEME_PATH";

QString schemePath() { return qApp->property(schemeProperty).toString(); }

// Spelt as nobody else would, so that we notice when KDE's own code sets the same file.
QString orderedScheme() {
  const QFileInfo file(order_value("colors"));
  return file.isFile() ? file.path() + "/./" + file.fileName() : QString();
}

QColor windowColor() {
  return QGuiApplication::palette().color(QPalette::Active, QPalette::Window);
}

// Where the desktop gives them no colours, KDE's apps set one of the Breeze schemes by themselves.
bool hasPickedScheme() {
  const QString name = QFileInfo(schemePath()).baseName();
  if (name != "BreezeLight" && name != "BreezeDark")
    return true;
  const QString file = QStandardPaths::locate(QStandardPaths::GenericConfigLocation,
                                              QCoreApplication::applicationName() + "rc");
  return !file.isEmpty() && !QSettings(file, QSettings::IniFormat)
                                 .value("UiSettings/ColorScheme")
                                 .toString()
                                 .isEmpty();
}

QString partnerIcons(const QString &name) {
  return order_partner("icon-theme", name.toUtf8().constData());
}

bool isLoaded(const char *name) {
  void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  return library && dlclose(library) == 0;
}

// KDE's widgets read the file of colours again only as the palette changes.
void announceScheme() {
  if (QGuiApplication::allWindows().isEmpty() ||
      !isLoaded(QT_VERSION_MAJOR == 5 ? "libKF5ConfigWidgets.so.5" : "libKF6ColorScheme.so.6"))
    return;
  const bool isSet = QCoreApplication::testAttribute(Qt::AA_SetPalette);
  const QPalette present = isSet ? QGuiApplication::palette() : inheritedPalette();
  setPalette(paletteFromColors({}, frameSide() == SIDE_DARK));
  setPalette(present);
}

// Naming a theme would put Qt's plainer icon engine in the place of KDE's.
bool platformColorsIcons() {
  return order_says("icons", "recoloured") &&
         isLoaded(QT_VERSION_MAJOR == 5 ? "libKF5IconThemes.so.5" : "libKF6IconThemes.so.6");
}

// LibreOffice takes its icons and its page from Qt's own word on the scheme, which only a platform
// theme can change. With our palette against that, the icons would vanish.
bool wouldBeTorn(Side side) {
  constexpr int dark = 2;
  const QVariant scheme = QGuiApplication::styleHints()->property("colorScheme");
  return scheme.isValid() && (scheme.toInt() == dark) != (side == SIDE_DARK) &&
         QCoreApplication::applicationFilePath().endsWith("/soffice.bin");
}

} // namespace

Side frameSide() { return qGray(windowColor().rgb()) < 128 ? SIDE_DARK : SIDE_LIGHT; }

void Paint::apply(Side side, Side iconSide, Side illegibleSide) {
  const QColor before = windowColor();
  const QString namedBefore = namedScheme;
  undoIcons();
  undoColors();
  if (side != SIDE_NONE && frameSide() != side && !order_says("contrast", "high") &&
      !wouldBeTorn(side)) {
    hasChosen = schemePath().isEmpty() ? hasOwnPalette() : hasPickedScheme();
    if (!hasChosen)
      applyColors(side, orderedScheme());
    // A style such as Kvantum has put its own colours back.
    if (frameSide() != side)
      undoColors();
  } else if (side == frameSide() && schemePath().isEmpty() && !order_says("from", "start")) {
    // The platform theme has changed the palette, but KDE's widgets would still take light colours.
    namedScheme = orderedScheme();
    qApp->setProperty(schemeProperty, namedScheme);
  } else if (frameSide() == illegibleSide) {
    // The platform theme has followed meanwhile, or the app has kept a copy of our palette.
    applyColors(illegibleSide == SIDE_DARK ? SIDE_LIGHT : SIDE_DARK, {});
  }
  if (!colors && namedScheme != namedBefore)
    announceScheme();
  // A platform theme may have changed the palette by itself, but never the icons.
  if (frameSide() == iconSide && !platformColorsIcons())
    applyIcons();
  // A platform theme may have changed the palette since the last time, too.
  const QColor last = std::exchange(lastWindow, windowColor());
  if (lastWindow != before || (last.isValid() && last != before)) {
    reapplyStyleSheets();
    releaseMenuBars(frameSide());
  }
}

bool Paint::isIntact() const {
  return colors && colors->path == schemePath() && colors->window == windowColor();
}

void Paint::applyColors(Side side, const QString &path) {
  const QString formerPath = schemePath();
  const QPalette former = formerPath.isEmpty() ? inheritedPalette() : QGuiApplication::palette();
  // First, since it is read when the palette changes.
  qApp->setProperty(schemeProperty, path);
  setPalette(paletteFromColors(path, side == SIDE_DARK));
  colors = Colors{path, windowColor(), formerPath, former};
}

// Whatever someone else has set since then stays.
void Paint::undoColors() {
  if (const QString named = std::exchange(namedScheme, {});
      !named.isEmpty() && named == schemePath())
    qApp->setProperty(schemeProperty, QString());
  const std::optional<Colors> last = std::exchange(colors, std::nullopt);
  if (!last)
    return;
  const QString path = schemePath();
  if (path == last->path)
    qApp->setProperty(schemeProperty, last->formerPath);
  if ((path == last->path || path.isEmpty()) && windowColor() == last->window)
    setPalette(last->formerPalette);
}

void Paint::applyIcons() {
  const QString usual = QIcon::themeName();
  if (const QString name = partnerIcons(usual); !name.isEmpty() && name != usual) {
    // Only this tells the desktop's theme from one that the app has set.
    QIcon::setThemeName({});
    icons = Icons{name, QIcon::themeName() == usual ? QString() : usual};
    QIcon::setThemeName(name);
  }
  const QString fallback = QIcon::fallbackThemeName();
  if (const QString name = partnerIcons(fallback); !name.isEmpty() && name != fallback) {
    fallbackIcons = Icons{name, fallback};
    QIcon::setFallbackThemeName(name);
  }
}

void Paint::undoIcons() {
  if (icons && icons->name == QIcon::themeName())
    QIcon::setThemeName(icons->formerName);
  if (fallbackIcons && fallbackIcons->name == QIcon::fallbackThemeName())
    QIcon::setFallbackThemeName(fallbackIcons->formerName);
  icons = fallbackIcons = std::nullopt;
}

// Platform themes set palettes too. Theirs is what remains when the palette is taken away.
bool Paint::hasOwnPalette() {
  if (!QCoreApplication::testAttribute(Qt::AA_SetPalette))
    return false;
  const QColor window = windowColor();
  if (window == appsOwnWindow)
    return true;
  const QPalette palette = QGuiApplication::palette();
  setPalette(inheritedPalette());
  if (windowColor() == window)
    return false;
  setPalette(palette);
  appsOwnWindow = window;
  return true;
}
