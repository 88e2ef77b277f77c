// duskd's keys, and its choices in each window's menu. It decides nothing, and never waits for duskd.
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';
import {Extension, InjectionManager} from 'resource:///org/gnome/shell/extensions/extension.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as PopupMenu from 'resource:///org/gnome/shell/ui/popupMenu.js';
import {WindowMenu} from 'resource:///org/gnome/shell/ui/windowMenu.js';

const DAEMON = 'local.duskd.Appearance1';
const MODES = ['follow', 'light', 'dark'];
const INTERFACE = `<node><interface name="local.duskd.Private2.DesktopScript">
  <method name="GetFocusedProcess"><arg type="i" direction="out"/></method>
  <method name="GetKeys"><arg type="as" direction="out"/></method>
  <method name="RenewKeys"/>
</interface></node>`;

/**
 * @param {string} method
 * @param {string[]} texts
 * @param {(...results: any[]) => void} [onResult]
 */
function call(method, texts, onResult) {
  const parameters = new GLib.Variant(`(${'s'.repeat(texts.length)})`, texts);
  Gio.DBus.session.call(DAEMON, '/local/duskd/Private2', 'local.duskd.Private2.Windows', method, parameters,
    null, Gio.DBusCallFlags.NONE, -1, null, (bus, reply) => {
      try {
        const results = bus.call_finish(reply).deepUnpack();
        if (onResult)
          onResult(...results);
      } catch (error) {
        console.warn(`duskd's ${method}: ${error}`);
      }
    });
}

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
  call('GetMode', [pid], (present, _title, ...labels) => {
    if (!isOpen || !present)
      return;
    menu.addMenuItem(new PopupMenu.PopupSeparatorMenuItem());
    for (const [index, mode] of MODES.entries()) {
      const item = menu.addAction(labels[index], () => call('Choose', [pid, mode]));
      item.setOrnament(mode === present ? PopupMenu.Ornament.CHECK : PopupMenu.Ornament.NONE);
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
        call('Choose', [index === 0 ? `${focusedProcess()}` : '', 'toggle']);
    });
    this.renew();
  }

  renew() {
    call('ListFreeKeys', [], lists => {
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

    const keys = new Keys();
    undoing.push(() => keys.end());

    // A sandbox that may talk to the shell must learn nothing of other windows.
    let daemon = '';
    const watch = Gio.bus_watch_name(Gio.BusType.SESSION, DAEMON, 0,
      (_bus, _name, owner) => (daemon = owner), () => (daemon = ''));
    const object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, {
      GetKeys: () => keys.held.map(key => key.accelerator),
      RenewKeys: () => keys.renew(),
      GetFocusedProcessAsync(_parameters, invocation) {
        if (invocation.get_sender() === daemon)
          invocation.return_value(new GLib.Variant('(i)', [focusedProcess()]));
        else
          invocation.return_dbus_error('org.freedesktop.DBus.Error.AccessDenied', 'Only duskd may ask');
      },
    });
    object.export(Gio.DBus.session, '/local/duskd/Private2');
    const name = Gio.bus_own_name(Gio.BusType.SESSION, 'local.duskd.DesktopScript', 0, null, null, null);
    undoing.push(() => Gio.bus_unwatch_name(watch), () => object.unexport(), () => Gio.bus_unown_name(name));
  }

  disable() {
    for (const undo of this.undoing || [])
      undo();
    this.undoing = [];
  }
}
