import Linux

extension TestSession {
  /// The start of a command that runs in bubblewrap with this file at its root.
  package func sandbox(info: String, at place: String = "/.flatpak-info") throws -> [String] {
    let file = "info-\(Files.names(in: root).count)"
    try write(file, info)
    var command = [
      "bwrap", "--unshare-user", "--dev", "/dev", "--ro-bind", path(file), place,
    ]
    for name in Files.names(in: "/") where !["dev", "sys"].contains(name) {
      if Files.kind(of: "/" + name) == .folder { command += ["--bind", "/" + name, "/" + name] }
    }
    return command
  }

  package func flatpak(_ id: String) throws -> [String] {
    try sandbox(info: "[Application]\nname=\(id)\n")
  }
}
