#include "qt-colors.h"

#include <QFileInfo>
#include <QSettings>

#include <memory>

namespace {

struct Role {
  const char *key;
  QPalette::ColorRole role;
  // What it is drawn on; itself for a background.
  QPalette::ColorRole ground;
  QRgb builtInLight;
  QRgb builtInDark;
};

using P = QPalette;
constexpr Role roles[] = {
    {"Window/BackgroundNormal", P::Window, P::Window, 0xf2f2f2, 0x2b2b2d},
    {"View/BackgroundNormal", P::Base, P::Base, 0xffffff, 0x1d1d1f},
    {"View/BackgroundAlternate", P::AlternateBase, P::AlternateBase, 0xf6f6f6, 0x252527},
    {"Button/BackgroundNormal", P::Button, P::Button, 0xfafafa, 0x39393c},
    {"Selection/BackgroundNormal", P::Highlight, P::Highlight, 0x2a70c8, 0x2a70c8},
    {"Tooltip/BackgroundNormal", P::ToolTipBase, P::ToolTipBase, 0xffffff, 0x39393c},
    {"Window/ForegroundNormal", P::WindowText, P::Window, 0x202022, 0xf2f2f2},
    {"View/ForegroundNormal", P::Text, P::Base, 0x202022, 0xf2f2f2},
    {"View/ForegroundInactive", P::PlaceholderText, P::Base, 0x707074, 0xa0a0a4},
    {"View/ForegroundLink", P::Link, P::Base, 0x1a5fb4, 0x78aeed},
    {"View/ForegroundVisited", P::LinkVisited, P::Base, 0x813d9c, 0xc98fdc},
    {"Button/ForegroundNormal", P::ButtonText, P::Button, 0x202022, 0xf2f2f2},
    {"Selection/ForegroundNormal", P::HighlightedText, P::Highlight, 0xffffff, 0xffffff},
    {"Tooltip/ForegroundNormal", P::ToolTipText, P::ToolTipBase, 0x202022, 0xf2f2f2},
};

QColor mix(const QColor &from, const QColor &to, double amount) {
  auto between = [share = qBound(0.0, amount, 1.0)](int a, int b) {
    return qRound(a + (b - a) * share);
  };
  return {between(from.red(), to.red()), between(from.green(), to.green()),
          between(from.blue(), to.blue())};
}

// Written as "r,g,b" or "#rrggbb". Invalid for anything else.
QColor parseColor(const QVariant &value) {
  const QStringList parts = value.toStringList();
  if (parts.size() < 3)
    return parts.isEmpty() ? QColor() : QColor(parts[0]);
  auto channel = [&](int index) { return qBound(0, parts[index].toInt(), 255); };
  return {channel(0), channel(1), channel(2)};
}

// How a scheme derives its disabled or inactive colours. The numbers name KDE's effects.
class Effects {
public:
  Effects(const QSettings *file, const QString &state, double usualContrast) {
    auto value = [&](const char *key, const QVariant &usual) {
      return file ? file->value("ColorEffects:" + state + '/' + key, usual) : usual;
    };
    isEnabled = value("Enable", usualContrast > 0).toBool();
    contrast =
        value("ContrastEffect", 1).toInt() ? value("ContrastAmount", usualContrast).toDouble() : 0;
    intensityEffect = value("IntensityEffect", 0).toInt();
    intensity = value("IntensityAmount", 0).toDouble();
    colorEffect = value("ColorEffect", 0).toInt();
    colorAmount = value("ColorAmount", 0).toDouble();
    tint = parseColor(value("Color", "gray"));
  }

  QColor apply(QColor color, const QColor &ground) const {
    if (!isEnabled)
      return color;
    color = mix(color, ground, contrast);
    if (intensityEffect != 0) {
      const bool darkens = (intensityEffect == Darken) == (intensity > 0);
      color = mix(color, darkens ? Qt::black : Qt::white, qAbs(intensity));
    }
    if (colorEffect != 0) {
      const int gray = qGray(color.rgb());
      color = mix(color, colorEffect == Desaturate ? QColor(gray, gray, gray) : tint, colorAmount);
    }
    return color;
  }

private:
  enum { Desaturate = 1, Darken = 2 };
  bool isEnabled;
  int intensityEffect, colorEffect;
  double contrast, intensity, colorAmount;
  QColor tint;
};

} // namespace

QPalette paletteFromColors(const QString &path, bool dark) {
  // A pipe in the file's place would hang the app.
  auto file =
      QFileInfo(path).isFile() ? std::make_unique<QSettings>(path, QSettings::IniFormat) : nullptr;
  QColor colors[QPalette::NColorRoles];
  for (const Role &role : roles) {
    const QColor own = file ? parseColor(file->value(QString("Colors:") + role.key)) : QColor();
    colors[role.role] = own.isValid() ? own : QColor(dark ? role.builtInDark : role.builtInLight);
  }

  const Effects disabled(file.get(), "Disabled", 0.6);
  const Effects inactive(file.get(), "Inactive", 0);
  QPalette palette;
  for (const Role &role : roles) {
    const QColor &color = colors[role.role];
    palette.setColor(P::Active, role.role, color);
    palette.setColor(P::Inactive, role.role, inactive.apply(color, colors[role.ground]));
    palette.setColor(P::Disabled, role.role, disabled.apply(color, colors[role.ground]));
  }
  palette.setColor(P::Disabled, P::Highlight, palette.color(P::Disabled, P::Window));
  palette.setColor(P::Disabled, P::HighlightedText, palette.color(P::Disabled, P::WindowText));
  if (file && file->value("ColorEffects:Inactive/ChangeSelectionColor", true).toBool()) {
    palette.setColor(P::Inactive, P::Highlight, mix(colors[P::Window], colors[P::Highlight], 0.35));
    palette.setColor(P::Inactive, P::HighlightedText, palette.color(P::Inactive, P::WindowText));
  }

  // The shades of bevels and frames.
  const QColor &window = colors[P::Window];
  palette.setColor(P::Light, mix(window, Qt::white, dark ? 0.14 : 1));
  palette.setColor(P::Midlight, mix(window, Qt::white, dark ? 0.07 : 0.5));
  palette.setColor(P::Mid, mix(window, Qt::black, 0.2));
  palette.setColor(P::Dark, mix(window, Qt::black, 0.45));
  palette.setColor(P::Shadow, mix(window, Qt::black, 0.7));
  palette.setColor(P::BrightText, Qt::white);
  return palette;
}
