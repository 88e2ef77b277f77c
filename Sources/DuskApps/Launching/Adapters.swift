import DuskCore
import Linux

/// The installed plugins that paint Qt and GTK apps, and the variables that load them.
package struct Adapters {
  /// A list, to which we add one item.
  package struct Variable {
    package let name: String
    package let separator: Unicode.Scalar
    package let item: String

    package func isSet(in environment: Environment) -> Bool {
      environment[name]?.parts(separator).contains(item) == true
    }

    /// With what the user has in it.
    package func value(in environment: Environment) -> String {
      guard let present = environment[name] else { return item }
      return isSet(in: environment) ? present : "\(present)\(separator)\(item)"
    }
  }

  package static let toolkits: [(toolkit: Toolkit, name: String)] = [
    (.gtk3, "GTK 3"), (.gtk4(minor: 0), "GTK 4"), (.qt, "Qt"),
  ]

  /// Where duskd is installed: the folder above `bin`.
  package let prefix: String

  package init(beside program: String) { prefix = program.parentPath.parentPath }

  package var folder: String { prefix + "/lib/duskd" }

  /// Only those whose adapter is installed.
  package var variables: [Variable] { Self.toolkits.flatMap { variables(for: $0.toolkit) } }

  package func variables(for toolkit: Toolkit) -> [Variable] {
    let module = folder + "/libduskd-gtk3.so"
    let hasPlugin = !Files.names(in: folder + "/generic").isEmpty
    switch toolkit {
    case .gtk3 where Files.exists(module):
      return [Variable(name: "GTK3_MODULES", separator: ":", item: module)]
    case .gtk4 where Files.exists(folder + "/4.0.0/immodules/libduskd-gtk4.so"):
      return [Variable(name: "GTK_PATH", separator: ":", item: folder)]
    case .qt where hasPlugin, .kde where hasPlugin:
      return [
        Variable(name: "QT_PLUGIN_PATH", separator: ":", item: folder),
        Variable(name: "QT_QPA_GENERIC_PLUGINS", separator: ",", item: "duskd"),
      ]
    default:
      return []
    }
  }
}

extension Process {
  /// The one that is installed with this program.
  package static var duskctl: String { executable.parentPath + "/duskctl" }
}
