// A generic plugin for Qt 5 and 6 that paints its app dark or light, as duskd says.
// QT_QPA_GENERIC_PLUGINS loads it.
#include "front-link.h"
#include "qt-colors.h"

#include <QFileInfo>
#include <QGenericPlugin>
#include <QGuiApplication>
#include <QIcon>
#include <QPointer>
#include <QScopedValueRollback>
#include <QSettings>
#include <QSocketNotifier>
#include <QStandardPaths>
#include <QTimer>
#include <QWindow>

#include <algorithm>
#include <dlfcn.h>
#include <functional>
#include <optional>

namespace {

// KDE's style, icons, title bars and widgets take their colours from the file that this names.
constexpr char schemeProperty[] = "KDE_COLOR_SCHEME_PATH";

QString schemePath() { return qApp->property(schemeProperty).toString(); }

QColor windowColor() {
  return QGuiApplication::palette().color(QPalette::Active, QPalette::Window);
}

// QApplication's function lets a style that draws in colours of its own keep them. It is looked up,
// since linking QtWidgets would load that into every QML app.
void setPalette(const QPalette &palette) {
  using Setter = void (*)(const QPalette &, const char *);
  const char *name = QT_VERSION_MAJOR == 5 ? "libQt5Widgets.so.5" : "libQt6Widgets.so.6";
  static void *widgets = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  void *setter = widgets ? dlsym(widgets, "_ZN12QApplication10setPaletteERK8QPalettePKc") : nullptr;
  if (setter && qApp->inherits("QApplication"))
    reinterpret_cast<Setter>(setter)(palette, nullptr);
  else
    QGuiApplication::setPalette(palette);
  // Qt 6 tells some widgets at once, and windows later. A window that missed one palette would see
  // no change in the next, and so leave its widgets with the one in between.
  QCoreApplication::sendPostedEvents(nullptr, QEvent::ApplicationPaletteChange);
}

// A palette that sets no role, and so stands for the desktop's.
QPalette desktopsPalette() {
  QPalette palette;
#if QT_VERSION_MAJOR == 5
  palette.resolve(0);
#else
  palette.setResolveMask(0);
#endif
  return palette;
}

class Painter : public QObject {
public:
  Painter() {
    link = front_link_open(told, this);
    if (!link)
      return;
    // Only now is there an event dispatcher for certain.
    QTimer::singleShot(0, this, [this] { listen(); });
  }

  ~Painter() override {
    delete notifier;
    if (link)
      front_link_close(link);
  }

private:
  // What we have put in place, and what was there.
  struct AppliedPaint {
    QString path;
    QColor window;
    QString formerPath;
    QPalette formerPalette;
  };

  FrontLink *link = nullptr;
  QSocketNotifier *notifier = nullptr;
  Paint wanted = PAINT_NOTHING;
  QString colors;
  QString icons;
  // The icon theme that ours has replaced.
  std::optional<QString> formerIcons;
  std::optional<AppliedPaint> applied;
  // Of the last palette that proved to be the app's own.
  QColor appsOwnWindow;
  bool waitsForWindow = false;
  bool hasStarted = false;
  bool hasNewTheme = false;
  bool isPainting = false;
  bool isRepaintDue = false;

  static void told(const PaintOrder *order, void *context) {
    static_cast<Painter *>(context)->obey(*order);
  }

  void obey(const PaintOrder &order) {
    const bool waits = order.from_first_window && !hasStarted;
    if (order.paint == wanted && order.colors == colors && order.icon_theme == icons &&
        waits == waitsForWindow)
      return;
    wanted = order.paint;
    colors = order.colors;
    icons = order.icon_theme;
    const QWindowList windows = QGuiApplication::allWindows();
    hasStarted |= std::any_of(windows.begin(), windows.end(), std::mem_fn(&QWindow::isVisible));
    waitsForWindow = waits && !hasStarted;
    // Otherwise we first have to see what the style makes of the palette.
    if (hasStarted || order.from_start)
      repaint();
    if (wanted == PAINT_NOTHING)
      qApp->removeEventFilter(this);
    else
      qApp->installEventFilter(this);
  }

  void listen() {
    notifier = new QSocketNotifier(front_link_descriptor(link), QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, this, [this] {
      // A repaint runs the app's code, which may spin the event loop.
      notifier->setEnabled(false);
      notifier->setEnabled(front_link_read(link) != 0);
    });
  }

  void start() {
    waitsForWindow = false;
    if (!std::exchange(hasStarted, true))
      repaint();
  }

  bool eventFilter(QObject *target, QEvent *event) override {
    if (isPainting)
      return false;
    const QEvent::Type type = event->type();
    const bool makesWidget = type == QEvent::Create || type == QEvent::PlatformSurface;
    const bool showsWindow = type == QEvent::Show && target->isWindowType();
    if (showsWindow || (makesWidget && !waitsForWindow))
      start();
    if (!hasStarted)
      return false;
    // Some platform themes follow the portal by themselves, and then need no paint of ours.
    if (type == QEvent::ThemeChange)
      hasNewTheme = true;
    const bool mayBePaintedOver = target == qApp && (type == QEvent::ApplicationPaletteChange ||
                                                     type == QEvent::DynamicPropertyChange);
    if ((hasNewTheme || mayBePaintedOver) && !std::exchange(isRepaintDue, true)) {
      QTimer::singleShot(0, this, [this] {
        isRepaintDue = false;
        const bool isIntact =
            applied && applied->path == schemePath() && applied->window == windowColor();
        if (std::exchange(hasNewTheme, false) || !isIntact)
          repaint();
      });
    }
    return false;
  }

  void repaint() {
    const QScopedValueRollback<bool> guard(isPainting, true);
    undo();
    const bool dark = wanted == PAINT_DARK;
    const bool looksDark = qGray(windowColor().rgb()) < 128;
    if (wanted == PAINT_NOTHING || waitsForWindow)
      return;
    const bool paints = looksDark != dark && !appHasChosen();
    // A platform theme may have changed the palette by itself, but never the icons.
    if ((paints || looksDark == dark) && !icons.isEmpty() && !QIcon::themeName().isEmpty()) {
      formerIcons = QIcon::themeName();
      QIcon::setThemeName(icons);
    }
    if (!paints)
      return;
    const QString formerPath = schemePath();
    const QPalette former = formerPath.isEmpty() ? desktopsPalette() : QGuiApplication::palette();
    // Spelt as nobody else would, so that we notice when KDE's own code sets the same file.
    const QFileInfo file(colors);
    const QString path = file.isFile() ? file.path() + "/./" + file.fileName() : QString();
    // First, since it is read when the palette changes.
    qApp->setProperty(schemeProperty, path);
    setPalette(paletteFromColors(path, dark));
    applied = AppliedPaint{path, windowColor(), formerPath, former};
  }

  // Whatever someone else has set since then stays.
  void undo() {
    // An empty name stands for the desktop's, from Qt 6.
    if (const std::optional<QString> former = std::exchange(formerIcons, std::nullopt))
      QIcon::setThemeName(QT_VERSION_MAJOR == 5 ? *former : QString());
    const std::optional<AppliedPaint> last = std::exchange(applied, std::nullopt);
    if (!last)
      return;
    const QString path = schemePath();
    if (path == last->path)
      qApp->setProperty(schemeProperty, last->formerPath);
    if ((path == last->path || path.isEmpty()) && windowColor() == last->window)
      setPalette(last->formerPalette);
  }

  bool appHasChosen() { return schemePath().isEmpty() ? hasOwnPalette() : hasPickedScheme(); }

  // Where the desktop gives them no colours, KDE's apps set one of the Breeze schemes by
  // themselves.
  static bool hasPickedScheme() {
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

  // Platform themes set palettes too. Theirs is what remains when the palette is taken away.
  bool hasOwnPalette() {
    if (!QCoreApplication::testAttribute(Qt::AA_SetPalette))
      return false;
    const QColor window = windowColor();
    if (window == appsOwnWindow)
      return true;
    const QPalette palette = QGuiApplication::palette();
    setPalette(desktopsPalette());
    if (windowColor() == window)
      return false;
    setPalette(palette);
    appsOwnWindow = window;
    return true;
  }
};

} // namespace

#if QT_VERSION_MAJOR == 5
// Qt 6 looks in the same folder, and at first warned of each Qt 5 plugin there. It reads this note
// in preference, and finds a plugin of its own version that offers nothing.
[[gnu::used, gnu::section(".note.qt.metadata"), gnu::aligned(8)]] static const struct {
  quint32 nameSize = 12, contentSize = 64, type = 0x74510001;
  char name[12] = "qt-project!";
  // The format, Qt 6.0 and no demands on the processor; then, in CBOR, an empty IID.
  unsigned char content[64] = {1, 6, 0, 0, 0xbf, 0x02, 0x60, 0xff};
} noteForQt6;
#endif

class DuskdPlugin : public QGenericPlugin {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "qt-plugin.json")

public:
  QObject *create(const QString & /*name*/, const QString & /*options*/) override {
    // On a platform such as "offscreen", a program renders to files. And the variable may name us
    // twice.
    const QString platform = QGuiApplication::platformName();
    if (painter || !(platform.contains("xcb") || platform.contains("wayland")))
      return new QObject;
    painter = new Painter;
    return painter;
  }

private:
  QPointer<QObject> painter;
};

#include "qt-plugin.moc"
