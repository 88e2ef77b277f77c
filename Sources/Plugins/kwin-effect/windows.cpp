#include "windows.h"

#include <QGuiApplication>
#include <QQmlComponent>
#include <QQmlProperty>
#include <QQuickItem>
#include <QQuickWindow>
#include <core/rendertarget.h>
#include <core/renderviewport.h>
#include <effect/effecthandler.h>
#include <opengl/glframebuffer.h>
#include <opengl/gltexture.h>
#include <xcb/res.h>

using namespace KWin;

int processOf(EffectWindow *window) {
  xcb_connection_t *server = effects->xcbConnection();
  if (!window->isX11Client() || !server)
    return window->pid();
  // KWin 6.3 believes the window, which may name no process, or one inside its sandbox.
  const xcb_res_client_id_spec_t question = {static_cast<uint32_t>(window->windowId()),
                                             XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
  auto *reply = xcb_res_query_client_ids_reply(
      server, xcb_res_query_client_ids(server, 1, &question), nullptr);
  const bool isKnown = reply && reply->num_ids == 1 && question.client != XCB_NONE;
  const auto pid =
      isKnown ? *xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(reply).data)
              : 0;
  free(reply);
  return static_cast<int>(pid);
}

// Later versions have a region of their own, and a viewport with an offset.
template <typename Region, typename Viewport>
static void render(void (EffectsHandler::*method)(const RenderTarget &, const Viewport &,
                                                  EffectWindow *, int, const Region &,
                                                  WindowPaintData &),
                   EffectWindow *window, double scale, const RenderTarget &target) {
  WindowPaintData data;
  const Region everywhere(-(1 << 20), -(1 << 20), 1 << 21, 1 << 21);
  const auto draw = [&](const Viewport &viewport) {
    (effects->*method)(target, viewport, window, Effect::PAINT_WINDOW_TRANSFORMED, everywhere,
                       data);
  };
  if constexpr (requires { Viewport(window->frameGeometry(), scale, target); })
    draw(Viewport(window->frameGeometry(), scale, target));
  else
    draw(Viewport(window->frameGeometry(), scale, target, QPoint()));
}

double lightnessOf(int pid) {
  const auto area = [](EffectWindow *window) {
    return window ? window->width() * window->height() : 0;
  };
  EffectWindow *largest = nullptr;
  for (EffectWindow *window : effects->stackingOrder())
    if (!window->isDeleted() && area(window) > area(largest) && processOf(window) == pid)
      largest = window;
  if (!largest || !effects->makeOpenGLContextCurrent())
    return -1;
  const double scale = 64 / std::max(largest->width(), largest->height());
  const auto texture =
      GLTexture::allocate(GL_RGBA8, (QSizeF(largest->size()) * scale).toSize().expandedTo({1, 1}));
  if (!texture)
    return -1;
  GLFramebuffer buffer(texture.get());
  GLFramebuffer::pushFramebuffer(&buffer);
  glClearColor(0.5, 0.5, 0.5, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glClearColor(0, 0, 0, 0);
  render(&EffectsHandler::renderWindow, largest, scale, RenderTarget(&buffer));
  GLFramebuffer::popFramebuffer();
  return texture->toImage()
      .scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
      .pixelColor(0, 0)
      .lightnessF();
}

static void invertThumbnailsIn(QQuickItem *item,
                               const std::function<bool(EffectWindow *)> &isInverted) {
  for (QQuickItem *child : item->childItems())
    invertThumbnailsIn(child, isInverted);
  if (!item->inherits("KWin::WindowThumbnailItem") || !qmlEngine(item))
    return;
  const bool isWanted = isInverted(effects->findWindow(item->property("wId").toUuid()));
  if (isWanted == item->property("duskd").toBool())
    return;
  item->setProperty("duskd", isWanted);
  if (isWanted) {
    // Turning the contrast round inverts, and turning the saturation round brings the hues back. A
    // layer takes only a component that was declared inside QML.
    QQmlComponent source(qmlEngine(item));
    source.setData(R"(import QtQuick; import QtQuick.Effects
      QtObject { property Component effect: MultiEffect { contrast: -1.82; saturation: -2; brightness: 0.02 } })",
                   {});
    QObject *holder = source.isReady() ? source.create() : nullptr;
    if (!holder)
      return;
    holder->setParent(item);
    QQmlProperty::write(item, QStringLiteral("layer.effect"), holder->property("effect"));
  }
  QQmlProperty::write(item, QStringLiteral("layer.enabled"), isWanted);
}

void invertThumbnails(const std::function<bool(EffectWindow *)> &isInverted) {
  for (QWindow *window : QGuiApplication::allWindows())
    if (auto *scene = qobject_cast<QQuickWindow *>(window))
      invertThumbnailsIn(scene->contentItem(), isInverted);
}
