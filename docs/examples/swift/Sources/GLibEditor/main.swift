// The same inside GLib's main loop, as in a GTK app. Nothing can be awaited here.
import CGLib
import Dusk

let appearance = try Appearance(appID: "org.example.Editor") { appearance in
  print(appearance.mode, appearance.colorScheme)
}
if let mode = CommandLine.arguments.dropFirst().first.flatMap(AppearanceMode.init) {
  appearance.setMode(mode) { error in print(error?.description ?? "stored") }
}

g_unix_fd_add(
  appearance.eventDescriptor, G_IO_IN,
  { _, _, _ in
    MainActor.assumeIsolated { appearance.dispatchEvents() }
    return 1
  }, nil)
g_main_loop_run(g_main_loop_new(nil, 0))
