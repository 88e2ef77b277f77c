// What the effect has to know of windows, and what differs between KWin's versions.
#pragma once

#include <effect/effectwindow.h>
#include <functional>

int processOf(KWin::EffectWindow *window);

// Of the process's largest window, as the app draws it. Negative if it has none.
double lightnessOf(int pid);

// The overview and the task switcher draw their pictures of windows past all effects.
void invertThumbnails(const std::function<bool(KWin::EffectWindow *)> &isInverted);

// Later versions give no shader in place of one that has failed.
template <typename Shader> bool isUsable(Shader *shader) {
  if constexpr (requires { shader->isValid(); })
    return shader && shader->isValid();
  return shader;
}
