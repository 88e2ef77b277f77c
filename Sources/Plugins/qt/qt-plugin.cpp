// A generic plugin for Qt 5 and 6 that paints its app dark or light, as duskd says, and sees what
// came of it. QT_QPA_GENERIC_PLUGINS loads it.
#include "qt-paint.h"
#include "qt-widgets.h"
#include "title-bar.h"

#include <QDeadlineTimer>
#include <QGenericPlugin>
#include <QGuiApplication>
#include <QPointer>
#include <QScopedValueRollback>
#include <QSocketNotifier>
#include <QTimer>
#include <QWindow>

#include <algorithm>
#include <functional>
#include <utility>

namespace {

bool isProperWindow(const QWindow *window) {
  return window->type() == Qt::Window || window->type() == Qt::Dialog;
}

// Each starts with the platform's palette, and takes the app's only when that changes.
void givePaletteToQuickWindows() {
  const QWindowList windows = QGuiApplication::allWindows();
  for (QWindow *window : windows) {
    QEvent change(QEvent::ApplicationPaletteChange);
    if (window->inherits("QQuickWindow"))
      QCoreApplication::sendEvent(window, &change);
  }
}

class Painter : public QObject {
public:
  Painter() {
    const auto changed = [](void *self) { static_cast<Painter *>(self)->orderChanged(); };
    const auto asked = [](void *self) { static_cast<Painter *>(self)->reportWanted(); };
    if (!front_link_open({changed, asked, this}))
      return;
    settling.setSingleShot(true);
    connect(&settling, &QTimer::timeout, this, &Painter::measure);
    // Only then is there an event dispatcher for certain.
    QTimer::singleShot(0, this, [this] { listen(); });
    orderChanged();
  }

  ~Painter() override {
    delete notifier;
    front_link_close();
  }

private:
  QSocketNotifier *notifier = nullptr;
  Paint paint;
  Report report{};
  Side lastFrame = SIDE_NONE;
  QTimer settling;
  QDeadlineTimer measurementExpiry;
  bool hasStarted = false;
  // For as long as the order stays the same.
  bool hasTakenBack = false;
  bool hasNewTheme = false;
  bool isPainting = false;
  bool isRepaintDue = false;

  bool waitsForWindow() const { return order_says("from", "first-window") && !hasStarted; }

  static bool hasOrder() {
    return order_side("scheme") != SIDE_NONE || order_side("icon-side") != SIDE_NONE;
  }

  Side ordered(const char *key) const {
    return waitsForWindow() || hasTakenBack ? SIDE_NONE : order_side(key);
  }

  // An app whose own palette was on a side before it was told that side has not obeyed.
  void noteOrder() {
    if (!order_is_known())
      return;
    const Side told = order_side("scheme");
    const bool wasSo = std::exchange(lastFrame, frameSide()) == told && frameSide() == told;
    if (!wasSo || !QCoreApplication::testAttribute(Qt::AA_SetPalette))
      report.told = told;
  }

  void listen() {
    noteOrder();
    // Some apps set their palette later than this, but before anyone can flip them.
    connect(qGuiApp, &QGuiApplication::focusWindowChanged, this, &Painter::noteOrder);
    notifier = new QSocketNotifier(front_link_descriptor(), QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, this, [this] {
      // A repaint runs the app's code, which may spin the event loop.
      notifier->setEnabled(false);
      notifier->setEnabled(front_link_read());
    });
  }

  void orderChanged() {
    hasTakenBack = false;
    const QWindowList windows = QGuiApplication::allWindows();
    hasStarted |= std::any_of(windows.begin(), windows.end(), std::mem_fn(&QWindow::isVisible));
    // Otherwise we first have to see what the style makes of the palette.
    if (hasStarted || order_says("from", "start"))
      repaint();
    if (hasOrder())
      qApp->installEventFilter(this);
  }

  bool eventFilter(QObject *target, QEvent *event) override {
    if (isPainting)
      return false;
    const QEvent::Type type = event->type();
    const bool makesWidget = type == QEvent::Create || type == QEvent::PlatformSurface;
    const bool showsWindow = type == QEvent::Show && target->isWindowType();
    if ((showsWindow || (makesWidget && !waitsForWindow())) && !std::exchange(hasStarted, true))
      repaint();
    if (!hasStarted)
      return false;
    if (showsWindow && isProperWindow(static_cast<QWindow *>(target)))
      settling.start(SETTLING_MS);
    if (type == QEvent::Show && paint.hasColors() &&
        (target->inherits("QQuickWindow") || target->inherits("QQuickWidget")))
      givePaletteToQuickWindows();
    if (type == QEvent::Expose && target->isWindowType())
      matchTitleBar(static_cast<QWindow *>(target));
    // Some platform themes follow the portal by themselves, and then need no paint of ours.
    if (type == QEvent::ThemeChange)
      hasNewTheme = true;
    const bool mayBePaintedOver = target == qApp && (type == QEvent::ApplicationPaletteChange ||
                                                     type == QEvent::DynamicPropertyChange);
    if ((hasNewTheme || mayBePaintedOver) && !std::exchange(isRepaintDue, true)) {
      QTimer::singleShot(0, this, [this] {
        isRepaintDue = false;
        if (std::exchange(hasNewTheme, false) || !paint.isIntact())
          repaint();
      });
    }
    return false;
  }

  void repaint() {
    const QScopedValueRollback<bool> guard(isPainting, true);
    paint.apply(ordered("scheme"), ordered("icon-side"),
                hasTakenBack ? order_side("scheme") : SIDE_NONE);
    measurementExpiry = QDeadlineTimer();
    const QWindowList windows = QGuiApplication::topLevelWindows();
    for (QWindow *window : windows)
      matchTitleBar(window);
    if (!windows.isEmpty())
      settling.start(SETTLING_MS);
  }

  // On Wayland, KDE's platform theme sees to that.
  void matchTitleBar(QWindow *window) {
    if (!window->isExposed() || !isProperWindow(window) || QGuiApplication::platformName() != "xcb")
      return;
    constexpr char lastSet[] = "duskd_title_bar";
    const QByteArray colors = ordered("scheme") == frameSide() ? order_value("title-bar") : "";
    if (colors == window->property(lastSet).toByteArray())
      return;
    window->setProperty(lastSet, colors);
    title_bar_set_on_x11(window->winId(), colors.constData());
  }

  void reportWanted() {
    if (settling.isActive())
      return;
    if (front_link_awaits_picture() && measurementExpiry.hasExpired())
      settling.start(0);
    else
      sendReport();
  }

  void measure() {
    // Only now, since the platform theme may follow after the order has gone.
    if (!hasOrder())
      qApp->removeEventFilter(this);
    const Side frame = frameSide();
    const bool isWanted = paint.hasTakenPart() || front_link_awaits_picture();
    if (const auto seen = isWanted ? measureMainWindow(frame) : std::nullopt) {
      report.shares[frame] = seen->shares;
      measurementExpiry.setRemainingTime(MEASUREMENT_LIFE_MS);
      if (paint.hasTakenPart() && !hasTakenBack) {
        hasTakenBack = !seen->isLegible;
        report.was_illegible[frame] = hasTakenBack;
        if (hasTakenBack)
          repaint();
      }
    }
    sendReport();
  }

  void sendReport() {
    noteOrder();
    report.frame = QGuiApplication::topLevelWindows().isEmpty() ? SIDE_NONE : frameSide();
    report.app_has_chosen = paint.appHasChosen();
    report.has_high_contrast = order_says("contrast", "high");
    front_link_report(&report);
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
