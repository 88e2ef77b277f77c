// Inverts the windows that duskd names. It decides nothing, and never waits for duskd.
#include "windows.h"

#include <QDBusConnectionInterface>
#include <QDBusContext>
#include <QDBusPendingReply>
#include <QDBusServiceWatcher>
#include <QTimer>
#include <effect/effecthandler.h>
#include <effect/offscreeneffect.h>
#include <opengl/glshader.h>
#include <opengl/glshadermanager.h>
#include <scene/workspacescene.h>

using namespace KWin;

namespace {
const QString daemonName = QStringLiteral("local.duskd.Appearance1");
const QString ownName = QStringLiteral("local.duskd.Inverter2");
const QString path = QStringLiteral("/local/duskd/Private2");
const QString never = QStringLiteral("never");
// A new window is, until duskd has answered or has had its time.
const QString hidden = QStringLiteral("hidden");
// In milliseconds. duskd may ask back, and on a busy machine each message waits for a slow frame.
constexpr int patience = 1500;

const char *const shaderSource = "#version 140\n"
#include "invert.inc"
                                 R"(
#include "colormanagement.glsl"
#include "saturation.glsl"
uniform sampler2D sampler;
uniform vec4 modulation;
in vec2 texcoord0;
out vec4 fragColor;
void main() {
  vec4 pixel = inverted(texture(sampler, texcoord0), texcoord0, texture(sampler, title.xy));
  pixel = adjustSaturation(sourceEncodingToNitsInDestinationColorspace(pixel));
  fragColor = nitsToDestinationEncoding(pixel * modulation);
})";
} // namespace

class Inverter : public OffscreenEffect, protected QDBusContext {
  Q_OBJECT
  Q_CLASSINFO("D-Bus Interface", "local.duskd.Private2.Inverter")

public:
  Inverter() {
    shader =
        ShaderManager::instance()->generateCustomShader(ShaderTrait::MapTexture, {}, shaderSource);
    if (!isUsable(shader.get()))
      return;
    auto *watcher =
        new QDBusServiceWatcher(daemonName, bus, QDBusServiceWatcher::WatchForUnregistration, this);
    connect(watcher, &QDBusServiceWatcher::serviceUnregistered, this, [this] { renew(false); });
    bus.registerObject(path, this, QDBusConnection::ExportScriptableSlots);
    bus.registerService(ownName);
  }

  ~Inverter() override {
    bus.unregisterService(ownName);
    renew(false);
  }

  bool isActive() const override {
    return std::ranges::any_of(windows,
                               [](const Known &known) { return known.inversion != never; });
  }

  // After those that shape or fade a window.
  int requestedEffectChainPosition() const override { return 99; }

public Q_SLOTS:
  Q_SCRIPTABLE void Renew(bool isAnyInverted) {
    if (isFromDaemon())
      renew(isAnyInverted);
  }

  Q_SCRIPTABLE QList<int> ListProcesses() {
    QList<int> processes;
    for (EffectWindow *window : isFromDaemon() ? effects->stackingOrder() : QList<EffectWindow *>())
      if (window->isNormalWindow() || window->isDialog())
        processes.prepend(processOf(window));
    return processes;
  }

  Q_SCRIPTABLE int FindProcess(const QString &id) {
    EffectWindow *window = isFromDaemon() ? effects->findWindow(QUuid(id)) : nullptr;
    return window ? processOf(window) : 0;
  }

  Q_SCRIPTABLE double Measure(int pid) { return isFromDaemon() ? lightnessOf(pid) : -1; }

protected:
  void apply(EffectWindow *window, int, WindowPaintData &data, WindowQuadList &) override {
    const QString inversion = windows.value(window).inversion;
    if (inversion == hidden)
      data.setOpacity(0);
    const auto all = window->expandedGeometry();
    const auto body = window->hasDecoration() ? window->clientGeometry() : window->frameGeometry();
    // The texture is upside down.
    const auto place = [&](double x, double y) {
      return QVector2D(QPointF((x - all.x()) / all.width(), 1 - (y - all.y()) / all.height()));
    };
    const QVector2D least = place(body.left(), body.bottom());
    const QVector2D greatest = place(body.right(), body.top());
    const ShaderBinder binder(shader.get());
    shader->setUniform("body", QVector4D(least, greatest.x(), greatest.y()));
    shader->setUniform("title", QVector3D(place(body.x() + body.width() / 4, body.y() - 4),
                                          inversion == u"dark" ? 1 : 0));
  }

private:
  struct Known {
    int pid = 0;
    QString inversion = never;
  };

  QDBusConnection bus = QDBusConnection::sessionBus();
  std::unique_ptr<GLShader> shader;
  // These two are empty while no app is inverted.
  QHash<EffectWindow *, Known> windows;
  std::unique_ptr<QObject> listener;

  // A sandbox that may talk to KWin must learn nothing of other windows.
  bool isFromDaemon() {
    const bool isDaemon = bus.interface()->serviceOwner(daemonName) == message().service();
    if (!isDaemon)
      sendErrorReply(QDBusError::AccessDenied, QStringLiteral("Only duskd may ask"));
    return isDaemon;
  }

  void renew(bool isAnyInverted) {
    if (!isAnyInverted) {
      listener.reset();
      for (EffectWindow *window : windows.keys())
        show(window, never);
      windows.clear();
      return;
    }
    if (!listener) {
      listener = std::make_unique<QObject>();
      connect(effects, &EffectsHandler::windowAdded, listener.get(),
              [this](EffectWindow *window) { add(window); });
      connect(effects, &EffectsHandler::windowDeleted, listener.get(),
              [this](EffectWindow *window) { windows.remove(window); });
      connect(effects->scene(), &WorkspaceScene::preFrameRender, listener.get(), [this] {
        if (isActive())
          renewThumbnails();
      });
    }
    QSet<int> processes;
    for (EffectWindow *window : effects->stackingOrder())
      processes += windows[window].pid = processOf(window);
    for (const int pid : processes)
      ask(pid);
  }

  void add(EffectWindow *window) {
    const int pid = processOf(window);
    const auto sibling = std::ranges::find(windows, pid, &Known::pid);
    const QString inversion = sibling == windows.end() ? hidden : sibling->inversion;
    windows[window].pid = pid;
    show(window, inversion);
    if (inversion != hidden)
      return;
    ask(pid);
    QTimer::singleShot(patience, listener.get(), [this, window] {
      if (windows.value(window).inversion == hidden)
        show(window, never);
    });
  }

  void ask(int pid) {
    auto call = QDBusMessage::createMethodCall(
        daemonName, path, QStringLiteral("local.duskd.Private2.InverterService"),
        QStringLiteral("GetInversion"));
    auto *watcher =
        new QDBusPendingCallWatcher(bus.asyncCall(call << QString::number(pid)), listener.get());
    connect(watcher, &QDBusPendingCallWatcher::finished, listener.get(), [this, pid, watcher] {
      const QDBusPendingReply<QString> reply = *watcher;
      watcher->deleteLater();
      for (EffectWindow *window : windows.keys())
        if (reply.isValid() && windows[window].pid == pid)
          show(window, reply.value());
    });
  }

  void show(EffectWindow *window, const QString &inversion) {
    if (std::exchange(windows[window].inversion, inversion) == inversion)
      return;
    effects->makeOpenGLContextCurrent();
    if (inversion == never) {
      unredirect(window);
    } else {
      redirect(window);
      setShader(window, shader.get());
    }
    window->addRepaintFull();
    renewThumbnails();
  }

  void renewThumbnails() {
    invertThumbnails([this](EffectWindow *window) {
      const QString inversion = windows.value(window).inversion;
      return inversion != never && inversion != hidden;
    });
  }
};

KWIN_EFFECT_FACTORY_SUPPORTED(Inverter, "effect.json", return OffscreenEffect::supported();)

#include "effect.moc"
