// As much of GNOME Shell and KWin as the scripts use.

interface MetaWindow { get_pid(): number }
declare const global: {
  display: {
    focus_window: MetaWindow | null;
    grab_accelerator(accelerator: string, flags: number): number;
    ungrab_accelerator(action: number): void;
    connect(signal: string, handler: (display: unknown, action: number) => void): number;
    disconnect(handler: number): void;
  };
};
declare const console: { warn(text: string): void };

declare module 'gi://GLib' {
  const GLib: { Variant: new (type: string, values: unknown[]) => object };
  export default GLib;
}
declare module 'gi://Gio' {
  interface Bus {
    call(name: string, path: string, interfaceName: string, method: string, parameters: object, type: null,
      flags: number, timeout: number, cancellable: null, done: (bus: Bus, reply: object) => void): void;
    call_finish(reply: object): { deepUnpack(): unknown[] };
  }
  interface Invocation {
    get_sender(): string;
    return_value(value: object): void;
    return_dbus_error(name: string, text: string): void;
  }
  const Gio: {
    DBus: { session: Bus };
    DBusCallFlags: { NONE: number };
    BusType: { SESSION: number };
    DBusExportedObject: {
      wrapJSObject(xml: string, methods: Record<string, (parameters: unknown[], invocation: Invocation) => unknown>):
        { export(bus: Bus, path: string): void; unexport(): void };
    };
    bus_watch_name(bus: number, name: string, flags: number,
      appeared: (bus: Bus, name: string, owner: string) => void, vanished: () => void): number;
    bus_unwatch_name(watch: number): void;
    bus_own_name(bus: number, name: string, flags: number, connected: null, owned: null, lost: null): number;
    bus_unown_name(owner: number): void;
  };
  export default Gio;
}
declare module 'gi://Meta' {
  const Meta: { KeyBindingFlags: { IGNORE_AUTOREPEAT: number }; external_binding_name_for_action(action: number): string };
  export default Meta;
}
declare module 'gi://Shell' {
  const Shell: { ActionMode: { NORMAL: number } };
  export default Shell;
}
declare module 'resource:///org/gnome/shell/extensions/extension.js' {
  export class Extension {}
  export class InjectionManager {
    overrideMethod<Target>(target: Target, name: string,
      wrap: (original: (window: MetaWindow) => void) => (this: Target, window: MetaWindow) => void): void;
    clear(): void;
  }
}
declare module 'resource:///org/gnome/shell/ui/main.js' {
  export const wm: { allowKeybinding(name: string, modes: number): void };
}
declare module 'resource:///org/gnome/shell/ui/popupMenu.js' {
  export class PopupSeparatorMenuItem {}
  export const Ornament: { CHECK: number; NONE: number };
}
declare module 'resource:///org/gnome/shell/ui/windowMenu.js' {
  export class WindowMenu {
    connect(signal: string, handler: () => void): number;
    addMenuItem(item: object): void;
    addAction(title: string, action: () => void): { setOrnament(ornament: number): void };
  }
}

interface KWinWindow { pid: number; normalWindow: boolean; dialog: boolean }
interface KWinMenu { text: string; items: { text: string; checkable: boolean; checked: boolean; triggered(): void }[] }
declare const workspace: {
  activeWindow: KWinWindow | null;
  windowList(): KWinWindow[];
  windowAdded: { connect(handler: (window: KWinWindow) => void): void };
};
declare function callDBus(...words: (string | ((...reply: string[]) => void))[]): void;
declare function registerShortcut(name: string, title: string, key: string, action: () => void): void;
declare function registerUserActionsMenu(build: (window: KWinWindow) => KWinMenu | undefined): void;
