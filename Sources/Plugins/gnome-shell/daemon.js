// The extension's line to duskd, which it never waits for.
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

const DAEMON = 'local.duskd.Appearance1';
const PATH = '/local/duskd/Private2';

/**
 * @param {string} member with its interface, as in Windows.Choose
 * @param {string[]} texts
 * @param {(...results: any[]) => void} [onResult]
 */
export function call(member, texts, onResult) {
  const [part, method] = member.split('.');
  const parameters = new GLib.Variant(`(${'s'.repeat(texts.length)})`, texts);
  Gio.DBus.session.call(DAEMON, PATH, `local.duskd.Private2.${part}`, method, parameters,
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

/** An object that has a name on the bus, until `end`. */
export class Service {
  /** @param {() => void} [onDaemonGone] */
  constructor(onDaemonGone = () => {}) {
    this.daemon = '';
    const watch = Gio.bus_watch_name(Gio.BusType.SESSION, DAEMON, 0, (_bus, _name, owner) => (this.daemon = owner), () => {
      this.daemon = '';
      onDaemonGone();
    });
    /** What `end` has to do. */
    this.undoing = [() => Gio.bus_unwatch_name(watch)];
  }

  /**
   * @param {string} name
   * @param {string} description
   * @param {Record<string, Method>} methods
   */
  export(name, description, methods) {
    const object = Gio.DBusExportedObject.wrapJSObject(`<node>${description}</node>`, methods);
    object.export(Gio.DBus.session, PATH);
    const owner = Gio.bus_own_name(Gio.BusType.SESSION, name, 0, null, null, null);
    this.undoing.push(() => object.unexport(), () => Gio.bus_unown_name(owner));
  }

  /**
   * A sandbox that may talk to the shell must learn nothing of other windows.
   * @param {string} signature of the results
   * @param {(...parameters: any[]) => unknown[] | Promise<unknown[]>} method
   * @returns {Method}
   */
  forDaemon(signature, method) {
    return async (parameters, invocation) => {
      try {
        if (invocation.get_sender() !== this.daemon)
          throw new Error('Only duskd may ask');
        invocation.return_value(new GLib.Variant(`(${signature})`, await method(...parameters)));
      } catch (error) {
        invocation.return_dbus_error('org.freedesktop.DBus.Error.AccessDenied', `${error}`);
      }
    };
  }

  end() {
    this.undoing.forEach(undo => undo());
  }
}
