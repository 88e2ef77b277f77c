extension TestSession {
  /// The variables that load the adapters as they were built.
  package static var adapters: [String: String] {
    let folder = Project.root + "/.build/release/adapters"
    return [
      "GTK3_MODULES": folder + "/libduskd-gtk3.so", "GTK_PATH": folder,
      "QT_PLUGIN_PATH": folder, "QT_QPA_GENERIC_PLUGINS": "duskd",
    ]
  }

  package static let toolkits = ["gtk3", "gtk4", "qt5", "qt6"]

  /// Returns the path of that duskctl. The adapters are empty files.
  package func installWithAdapters(in prefix: String) throws -> String {
    let duskctl = path(prefix + "/bin/duskctl")
    try output(
      ["install", "-D", "-t", duskctl.parentPath]
        + Project.programs.map { "\(Project.binaries)/\($0)" })
    for name in ["libduskd-gtk3.so", "generic/a.so"] {
      try write("\(prefix)/lib/duskd/\(name)", "")
    }
    return duskctl
  }

  /// See Scripts/toolkit-probe.py.
  package static func probe(_ toolkit: String) -> [String] {
    ["python3", Project.root + "/Tests/Scripts/toolkit-probe.py", toolkit]
  }
}
