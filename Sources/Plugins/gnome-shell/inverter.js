// Inverts the windows that duskd names.
import Gio from 'gi://Gio';
import Shell from 'gi://Shell';
import {Service, call} from './daemon.js';
import {Hiding, Inversion, allowBypass, loadShader} from './effects.js';

const INTERFACE = `<interface name="local.duskd.Private2.Inverter">
  <method name="Renew"><arg type="b" direction="in"/></method>
  <method name="ListProcesses"><arg type="ai" direction="out"/></method>
  <method name="Measure"><arg type="i" direction="in"/><arg type="d" direction="out"/></method>
</interface>`;
const EFFECT = 'duskd';
/** How long a new window stays hidden for duskd's answer, in milliseconds. duskd may ask back, between slow frames. */
const PATIENCE = 1500;

/** From the top. */
function actors() {
  return global.get_window_actors().filter(actor => actor.meta_window).reverse();
}

/** @param {WindowActor} actor */
function processOf(actor) {
  return actor.meta_window.get_pid();
}

/** @param {MetaWindow} window */
function fillsMonitor(window) {
  const monitor = window.get_monitor();
  return monitor >= 0 && window.get_frame_rect().contains_rect(global.display.get_monitor_geometry(monitor));
}

/** @param {number} pid */
async function measure(pid) {
  /** @param {WindowActor} actor */
  const area = actor => actor.width * actor.height;
  const [actor] = actors().filter(each => each.mapped && processOf(each) === pid).sort((one, other) => area(other) - area(one));
  if (!actor)
    return [-1];
  const ours = actor.get_effects().filter(effect => effect instanceof Inversion);
  let content;
  try {
    ours.forEach(effect => effect.set_enabled(false));
    content = actor.paint_to_content(actor.meta_window.get_frame_rect());
  } finally {
    ours.forEach(effect => effect.set_enabled(true));
  }
  const picture = await Shell.Screenshot.composite_to_stream(
    content.get_texture(), 0, 0, -1, -1, 1, null, 0, 0, 1, Gio.MemoryOutputStream.new_resizable());
  const colours = picture.scale_simple(32, 32, 0).get_pixels().filter((_, index) => index % 4 !== 3);
  return [colours.reduce((sum, value) => sum + value, 0) / colours.length / 255];
}

export class Inverter {
  /** @param {string} folder the extension's */
  constructor(folder) {
    loadShader(folder);
    /**
     * Each window's inversion, or "hidden". It is empty while no app is inverted.
     * @type {Map<WindowActor, {inversion: string, handlers: number[]}>}
     */
    this.windows = new Map();
    this.arrivals = 0;
    this.isBypassAllowed = true;
    const service = this.service = new Service(() => this.renew(false));
    service.export('local.duskd.Inverter2', INTERFACE, {
      RenewAsync: service.forDaemon('', any => (this.renew(any), [])),
      ListProcessesAsync: service.forDaemon('ai', () => [actors().filter(actor => !actor.meta_window.skip_taskbar).map(processOf)]),
      MeasureAsync: service.forDaemon('d', measure),
    });
  }

  /** @param {boolean} isAnyInverted */
  renew(isAnyInverted) {
    if (isAnyInverted) {
      this.arrivals = this.arrivals ||
        global.display.connect('window-created', (_display, window) => this.add(window.get_compositor_private()));
      new Set(actors().map(processOf)).forEach(pid => this.ask(pid));
    } else if (this.arrivals) {
      global.display.disconnect(this.arrivals);
      this.arrivals = 0;
      for (const [actor, {handlers}] of this.windows) {
        this.show(actor, 'never');
        handlers.forEach(handler => actor.disconnect(handler));
      }
      this.windows.clear();
    }
  }

  /** @param {number} pid */
  ask(pid) {
    call('InverterService.GetInversion', [`${pid}`], inversion => {
      for (const actor of actors().filter(each => this.arrivals && processOf(each) === pid))
        this.show(actor, inversion);
    });
  }

  /** @param {WindowActor} actor */
  add(actor) {
    const sibling = [...this.windows].find(([other]) => other.meta_window && processOf(other) === processOf(actor));
    this.show(actor, sibling ? sibling[1].inversion : 'hidden');
    if (!actor.get_effects().some(effect => effect instanceof Hiding))
      return;
    this.ask(processOf(actor));
    setTimeout(() => {
      const known = this.windows.get(actor);
      if (known && known.inversion === 'hidden')
        this.show(actor, 'never');
    }, PATIENCE);
  }

  /**
   * @param {WindowActor} actor
   * @param {string} inversion
   */
  show(actor, inversion) {
    const known = this.windows.get(actor) || {inversion: 'never', handlers: [
      ...['size', 'position'].map(property => actor.connect(`notify::${property}`, () => this.guardMonitors())),
      actor.connect('destroy', () => (this.windows.delete(actor), this.guardMonitors())),
    ]};
    this.windows.set(actor, {inversion, handlers: known.handlers});
    if (inversion === known.inversion)
      return;
    actor.remove_effect_by_name(EFFECT);
    if (inversion !== 'never')
      actor.add_effect_with_name(EFFECT, inversion === 'hidden' ? new Hiding() : new Inversion(inversion));
    this.guardMonitors();
  }

  guardMonitors() {
    const isAllowed = ![...this.windows].some(([{meta_window: window}, {inversion}]) =>
      inversion !== 'never' && window && fillsMonitor(window));
    if (isAllowed !== this.isBypassAllowed)
      allowBypass(this.isBypassAllowed = isAllowed);
  }

  end() {
    this.service.end();
    this.renew(false);
  }
}
