extension TestSession {
  /// The variables that load the adapters as they were built.
  package static var adapters: [String: String] {
    let folder = Project.root + "/.build/release/adapters"
    return [
      "GTK3_MODULES": folder + "/libduskd-gtk3.so", "QT_PLUGIN_PATH": folder,
      "QT_QPA_GENERIC_PLUGINS": "duskd",
    ]
  }

  /// See Scripts/toolkit-probe.py.
  package static func probe(_ toolkit: String) -> [String] {
    ["python3", Project.root + "/Tests/Scripts/toolkit-probe.py", toolkit]
  }
}
