// What duskd-settings is compared with: a libadwaita app with nothing in its window.
#include <adwaita.h>

static void activate(GtkApplication *app) {
  GtkWindow *window = GTK_WINDOW(adw_application_window_new(app));
  gtk_window_set_default_size(window, 560, 720);
  gtk_window_present(window);
}

int main(int argc, char **argv) {
  AdwApplication *app = adw_application_new("local.duskd.Empty", 0);
  g_signal_connect(app, "activate", G_CALLBACK(activate), NULL);
  return g_application_run(G_APPLICATION(app), argc, argv);
}
