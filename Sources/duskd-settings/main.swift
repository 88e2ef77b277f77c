import Glibc
import Linux

Log.start(program: "duskd-settings")
do {
  exit(try SettingsApp().run())
} catch {
  Log.error("\(error)")
  exit(1)
}
