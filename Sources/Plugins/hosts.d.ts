// As much of GNOME Shell and KWin as the scripts use.

interface Rectangle { x: number; y: number; width: number; height: number }
interface MetaWindow {
  decorated: boolean;
  skip_taskbar: boolean;
  get_pid(): number;
  get_compositor_private(): WindowActor;
  get_frame_rect(): Rectangle & { contains_rect(other: Rectangle): boolean };
  get_buffer_rect(): Rectangle;
  frame_rect_to_client_rect(frame: Rectangle): Rectangle;
  get_monitor(): number;
}
interface Signals<Handler> { connect(signal: string, handler: Handler): number; disconnect(handler: number): void }
interface WindowActor extends Rectangle, Signals<() => void> {
  meta_window: MetaWindow;
  mapped: boolean;
  get_paint_volume(): { get_origin(): Rectangle; get_width(): number; get_height(): number } | null;
  paint_to_content(area: Rectangle): { get_texture(): object };
  get_effects(): Effect[];
  add_effect_with_name(name: string, effect: Effect): void;
  remove_effect_by_name(name: string): void;
}
declare class Effect {
  actor: WindowActor;
  set_enabled(isEnabled: boolean): void;
  vfunc_paint_target(...context: unknown[]): void;
  add_glsl_snippet(hook: number, declarations: string, code: string, replaces: boolean): void;
  get_uniform_location(name: string): number;
  set_uniform_float(uniform: number | string, count: number, values: number[]): void;
}
type Method = (parameters: unknown[], invocation: Invocation) => unknown;
interface Invocation {
  get_sender(): string;
  return_value(value: object): void;
  return_dbus_error(name: string, text: string): void;
}
declare const global: {
  display: Signals<(display: unknown, subject: number & MetaWindow) => void> & {
    focus_window: MetaWindow | null;
    get_monitor_geometry(monitor: number): Rectangle;
    grab_accelerator(accelerator: string, flags: number): number;
    ungrab_accelerator(action: number): void;
  };
  compositor: Record<string, () => void>;
  get_window_actors(): WindowActor[];
};
declare const console: { warn(text: string): void };
declare function setTimeout(action: () => void, milliseconds: number): void;

declare module 'gi://GLib' {
  const GLib: { Variant: new (type: string, values: unknown[]) => object };
  export default GLib;
}
declare module 'gi://GObject' {
  const GObject: { registerClass<Class>(options: { GTypeName: string }, type: Class): Class };
  export default GObject;
}
declare module 'gi://Clutter' {
  const Clutter: Record<'Effect' | 'ShaderEffect', typeof Effect>;
  export default Clutter;
}
declare module 'gi://Cogl' {
  const Cogl: { SnippetHook: { FRAGMENT: number }; Snippet: { new: (hook: number, ...texts: string[]) => object } };
  export default Cogl;
}
declare module 'gi://Gio' {
  interface Bus {
    call(name: string, path: string, interfaceName: string, method: string, parameters: object, type: null,
      flags: number, timeout: number, cancellable: null, done: (bus: Bus, reply: object) => void): void;
    call_finish(reply: object): { deepUnpack(): unknown[] };
  }
  const Gio: {
    DBus: { session: Bus };
    DBusCallFlags: { NONE: number };
    MemoryOutputStream: { new_resizable(): object };
    BusType: { SESSION: number };
    DBusExportedObject: {
      wrapJSObject(xml: string, methods: Record<string, Method>): { export(bus: Bus, path: string): void; unexport(): void };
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
  const Meta: { KeyBindingFlags: { IGNORE_AUTOREPEAT: number }; external_binding_name_for_action(action: number): string } &
    Partial<Record<`${'enable' | 'disable'}_unredirect_for_display`, (display: object) => void>>;
  export default Meta;
}
declare module 'gi://Shell' {
  interface Picture { scale_simple(width: number, height: number, filter: number): Picture; get_pixels(): Uint8Array }
  const Shell: {
    ActionMode: { NORMAL: number };
    SnippetHook?: { FRAGMENT: number };
    GLSLEffect?: typeof Effect;
    Screenshot: { composite_to_stream(...parameters: unknown[]): Promise<Picture> };
    get_file_contents_utf8_sync(path: string): string;
  };
  export default Shell;
}
declare module 'resource:///org/gnome/shell/extensions/extension.js' {
  export class Extension { path: string }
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

interface KWinWindow { pid: number; internalId: string; normalWindow: boolean; dialog: boolean }
interface KWinMenu { text: string; items: { text: string; checkable: boolean; checked: boolean; triggered(): void }[] }
declare const workspace: {
  activeWindow: KWinWindow | null;
  windowList(): KWinWindow[];
  windowAdded: { connect(handler: (window: KWinWindow) => void): void };
};
declare function callDBus(...words: (string | ((...reply: any) => void))[]): void;
declare function registerShortcut(name: string, title: string, key: string, action: () => void): void;
declare function registerUserActionsMenu(build: (window: KWinWindow) => KWinMenu | undefined): void;
