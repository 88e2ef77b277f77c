#include "qt-widgets.h"

#include <QGuiApplication>
#include <QIcon>
#include <QImage>
#include <QPixmap>
#include <QPointer>

#include <algorithm>
#include <dlfcn.h>

namespace {

// Null unless the app is a QApplication.
template <typename Function> Function *lookUp(const char *symbol) {
  const char *name = QT_VERSION_MAJOR == 5 ? "libQt5Widgets.so.5" : "libQt6Widgets.so.6";
  static void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  return library && qApp->inherits("QApplication")
             ? reinterpret_cast<Function *>(dlsym(library, symbol))
             : nullptr;
}

QObjectList topLevelWidgets() {
  auto *list = lookUp<QObjectList()>("_ZN12QApplication15topLevelWidgetsEv");
  return list ? list() : QObjectList();
}

bool hasMarkup(const QObject *object) {
  return object->inherits("QLabel") && object->property("text").toString().contains("</");
}

void collectStyled(QObject *object, QList<QPointer<QObject>> &styled) {
  if (!object->property("styleSheet").toString().isEmpty() || hasMarkup(object))
    styled.append(object);
  for (QObject *child : object->children()) {
    if (child->isWidgetType())
      collectStyled(child, styled);
  }
}

bool isShown(const QObject *widget) { return widget->property("visible").toBool(); }

int areaOf(const QObject *widget) {
  const QSize size = widget->property("size").toSize();
  return isShown(widget) ? size.width() * size.height() : 0;
}

// A tool button may have a text and show only its icon, or the other way round.
bool showsIcon(const QObject *widget) {
  return widget->inherits("QToolButton") && !widget->property("icon").value<QIcon>().isNull() &&
         widget->property("toolButtonStyle").toInt() != Qt::ToolButtonTextOnly;
}

std::optional<QPalette::ColorRole> textRole(const QObject *widget) {
  if (widget->inherits("QMenuBar"))
    return QPalette::WindowText;
  const QString text = widget->property("text").toString();
  if (std::none_of(text.begin(), text.end(), [](QChar each) { return each.isLetterOrNumber(); }))
    return std::nullopt;
  if (widget->inherits("QLineEdit"))
    return QPalette::Text;
  if (widget->inherits("QPushButton") || widget->inherits("QToolButton"))
    return QPalette::ButtonText;
  if (widget->inherits("QLabel") || widget->inherits("QAbstractButton"))
    return QPalette::WindowText;
  return std::nullopt;
}

// `whole` and `visible` are in the picture's coordinates.
void check(const QObject *widget, QRect whole, QRect visible, Picture &picture, Side frame,
           const QObjectList &windows) {
  visible &= whole;
  // A disabled one is faint on purpose.
  if (visible.isEmpty() || !isShown(widget) || !widget->property("enabled").toBool())
    return;
  const Area area = {visible.x(), visible.y(), visible.width(), visible.height()};
  if (showsIcon(widget)) {
    picture_check_icon(&picture, area, frame);
  } else if (const auto role = textRole(widget)) {
    const QColor ink = widget->property("palette").value<QPalette>().color(*role);
    if (ink.alpha() > 128)
      picture_check_text(&picture, area, gray_of(ink.red(), ink.green(), ink.blue()));
  }
  if (widget->inherits("QPushButton") || widget->inherits("QLineEdit"))
    picture_check_control(&picture, area, frame);
  for (QObject *child : widget->children()) {
    if (child->isWidgetType() && !windows.contains(child))
      check(child, child->property("geometry").toRect().translated(whole.topLeft()), visible,
            picture, frame, windows);
  }
}

} // namespace

QPalette inheritedPalette() {
  QPalette palette;
#if QT_VERSION_MAJOR == 5
  palette.resolve(0);
#else
  palette.setResolveMask(0);
#endif
  return palette;
}

// QApplication's function lets a style that draws in colours of its own keep them.
void setPalette(const QPalette &palette) {
  using Setter = void(const QPalette &, const char *);
  if (auto *setter = lookUp<Setter>("_ZN12QApplication10setPaletteERK8QPalettePKc"))
    setter(palette, nullptr);
  else
    QGuiApplication::setPalette(palette);
  // Qt 6 tells some widgets at once, and windows later. A window that missed one palette would see
  // no change in the next, and so leave its widgets with the one in between.
  QCoreApplication::sendPostedEvents(nullptr, QEvent::ApplicationPaletteChange);
}

void reapplyStyleSheets() {
  QList<QPointer<QObject>> styled;
  collectStyled(qApp, styled);
  for (QObject *window : topLevelWidgets()) {
    if (!window->parent())
      collectStyled(window, styled);
  }
  for (const QPointer<QObject> &object : styled) {
    if (object && !object->property("styleSheet").toString().isEmpty())
      object->setProperty("styleSheet", object->property("styleSheet"));
    if (object && hasMarkup(object)) {
      const QVariant text = object->property("text");
      object->setProperty("text", QString());
      object->setProperty("text", text);
    }
  }
}

// Breeze gives it a palette once, and renews that only in a window with a tool bar.
void releaseMenuBars(Side frame) {
  for (QObject *window : topLevelWidgets()) {
    for (QObject *child : window->children()) {
      if (!child->inherits("QMenuBar"))
        continue;
      const QPalette palette = child->property("palette").value<QPalette>();
      const bool hasLightText = qGray(palette.color(QPalette::WindowText).rgb()) >= 128;
      if (hasLightText != (frame == SIDE_DARK))
        child->setProperty("palette", inheritedPalette());
    }
  }
}

std::optional<Measurement> measureMainWindow(Side frame) {
  const QObjectList windows = topLevelWidgets();
  const auto largest = std::max_element(windows.begin(), windows.end(), [](auto one, auto other) {
    return areaOf(one) < areaOf(other);
  });
  if (largest == windows.end() || areaOf(*largest) == 0)
    return std::nullopt;
  const QPointer<QObject> window = *largest;
  const QSize size = window->property("size").toSize().boundedTo({PICTURE_WIDTH, PICTURE_HEIGHT});
  QPixmap drawn;
  QMetaObject::invokeMethod(window, "grab", Qt::DirectConnection, Q_RETURN_ARG(QPixmap, drawn),
                            Q_ARG(QRect, QRect({}, size)));
  if (!window || drawn.isNull())
    return std::nullopt;
  const QImage image =
      drawn.toImage().scaled(size).convertToFormat(QImage::Format_ARGB32_Premultiplied);
  Picture picture{};
  picture.pixels = reinterpret_cast<const uint32_t *>(image.constBits());
  picture.width = image.width();
  picture.height = image.height();
  check(window, image.rect(), image.rect(), picture, frame, topLevelWidgets());
  return Measurement{picture_shares(&picture, frame), picture_is_legible(&picture)};
}
