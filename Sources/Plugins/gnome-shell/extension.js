// duskd's keys, its choices in each window's menu, and inverted windows. It decides nothing.
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';
import {Extension, InjectionManager} from 'resource:///org/gnome/shell/extensions/extension.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as PopupMenu from 'resource:///org/gnome/shell/ui/popupMenu.js';
import {WindowMenu} from 'resource:///org/gnome/shell/ui/windowMenu.js';
import {Service, call} from './daemon.js';
import {Inverter} from './inverter.js';

const INTERFACE = `<interface name="local.duskd.Private2.DesktopScript">
  <method name="GetFocusedProcess"><arg type="i" direction="out"/></method>
  <method name="GetKeys"><arg type="as" direction="out"/></method>
  <method name="RenewKeys"/>
</interface>`;

function focusedProcess() {
  const window = global.display.focus_window;
  return window ? window.get_pid() : 0;
}

/**
 * @param {WindowMenu} menu
 * @param {MetaWindow} window
 */
function addChoices(menu, window) {
  const pid = `${window.get_pid()}`;
  let isOpen = true;
  menu.connect('destroy', () => (isOpen = false));
  call('Windows.GetMenu', [pid], (_title, labels, choices, checked) => {
    if (!isOpen || choices.length === 0)
      return;
    menu.addMenuItem(new PopupMenu.PopupSeparatorMenuItem());
    for (const [index, choice] of choices.entries()) {
      const item = menu.addAction(labels[index], () => call('Windows.Choose', [pid, choice]));
      item.setOrnament(checked.includes(choice) ? PopupMenu.Ornament.CHECK : PopupMenu.Ornament.NONE);
    }
  });
}

/** The app's key and the session's. Of the free ones that duskd names, each is the first that the shell gives us. */
class Keys {
  constructor() {
    /** @type {{accelerator: string, action: number}[]} */
    this.held = [];
    this.hasEnded = false;
    this.handler = global.display.connect('accelerator-activated', (_display, pressed) => {
      const index = this.held.findIndex(key => key.action === pressed);
      if (index >= 0)
        call('Windows.Choose', [index === 0 ? `${focusedProcess()}` : '', 'toggle']);
    });
    this.renew();
  }

  renew() {
    call('Windows.ListFreeKeys', [], lists => {
      this.release();
      if (!this.hasEnded)
        this.held = lists.map(grabFirst);
    });
  }

  release() {
    for (const {action} of this.held.filter(key => key.action))
      global.display.ungrab_accelerator(action);
    this.held = [];
  }

  end() {
    this.hasEnded = true;
    global.display.disconnect(this.handler);
    this.release();
  }
}

/** @param {string[]} accelerators */
function grabFirst(accelerators) {
  for (const accelerator of accelerators) {
    const action = global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.IGNORE_AUTOREPEAT);
    if (action) {
      Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.NORMAL);
      return {accelerator, action};
    }
  }
  return {accelerator: '', action: 0};
}

export default class DuskdExtension extends Extension {
  enable() {
    /**
     * What `disable` has to do.
     * @type {(() => void)[]}
     */
    this.undoing = [];
    const {undoing} = this;

    const injections = new InjectionManager();
    undoing.push(() => injections.clear());
    injections.overrideMethod(WindowMenu.prototype, '_buildMenu', build => function (window) {
      build.call(this, window);
      try {
        addChoices(this, window);
      } catch (error) {
        console.warn(`duskd's menu: ${error}`);
      }
    });

    const [keys, service, inverter] = [new Keys(), new Service(), new Inverter(this.path)];
    undoing.push(() => keys.end(), () => service.end(), () => inverter.end());
    service.export('local.duskd.DesktopScript', INTERFACE, {
      GetKeys: () => keys.held.map(key => key.accelerator),
      RenewKeys: () => keys.renew(),
      GetFocusedProcessAsync: service.forDaemon('i', () => [focusedProcess()]),
    });
  }

  disable() {
    for (const undo of this.undoing || [])
      undo();
    this.undoing = [];
  }
}
