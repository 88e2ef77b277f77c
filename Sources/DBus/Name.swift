import CDBus
import Linux

package protocol NameGrammar {
  static func accepts(_ text: String) -> Bool
}

/// A name that is valid by construction, because libdbus aborts on any other.
package struct Name<Grammar: NameGrammar>: Hashable, Sendable, CustomStringConvertible {
  package let description: String

  package init?(validating text: String) {
    guard !text.utf8.contains(0), Grammar.accepts(text) else { return nil }
    description = text
  }

  /// For names in a message, which libdbus has validated.
  init?(trusted text: UnsafePointer<CChar>?) {
    guard let text else { return nil }
    description = String(cString: text)
  }

  // What the compiler writes by itself stays generic, at several times the cost.
  @inlinable package static func == (one: Self, other: Self) -> Bool {
    one.description == other.description
  }

  @inlinable package func hash(into hasher: inout Hasher) { hasher.combine(description) }
}

extension Name: ExpressibleByStringLiteral {
  package init(stringLiteral text: String) {
    precondition(Grammar.accepts(text), "invalid D-Bus name")
    description = text
  }
}

package enum BusNameGrammar: NameGrammar {
  package static func accepts(_ text: String) -> Bool { dbus_validate_bus_name(text, nil) != 0 }
}

package enum InterfaceGrammar: NameGrammar {
  package static func accepts(_ text: String) -> Bool { dbus_validate_interface(text, nil) != 0 }
}

package enum MemberGrammar: NameGrammar {
  package static func accepts(_ text: String) -> Bool { dbus_validate_member(text, nil) != 0 }
}

package enum PathGrammar: NameGrammar {
  package static func accepts(_ text: String) -> Bool { dbus_validate_path(text, nil) != 0 }
}

package typealias BusName = Name<BusNameGrammar>
package typealias InterfaceName = Name<InterfaceGrammar>
/// Errors are spelled like interfaces.
package typealias ErrorName = Name<InterfaceGrammar>
package typealias MemberName = Name<MemberGrammar>
package typealias ObjectPath = Name<PathGrammar>

extension BusName {
  package var isUnique: Bool { description.hasPrefix(":") }
}

/// One interface of one object of one peer.
package struct Endpoint: Sendable {
  package var name: BusName
  package var path: ObjectPath
  package var interface: InterfaceName

  package init(name: BusName, path: ObjectPath, interface: InterfaceName) {
    self.name = name
    self.path = path
    self.interface = interface
  }

  /// By the convention that an object's path and interface follow from the name.
  package init(_ name: String, interface: InterfaceName? = nil) {
    self.init(
      name: BusName(stringLiteral: name),
      path: ObjectPath(stringLiteral: "/" + name.escaping([".": "/"])),
      interface: interface ?? InterfaceName(stringLiteral: name))
  }

  package static let bus = Endpoint("org.freedesktop.DBus")

  package func at(_ name: BusName) -> Endpoint {
    Endpoint(name: name, path: path, interface: interface)
  }

  /// The standard properties interface of the same object.
  package var properties: Endpoint { Endpoint(name: name, path: path, interface: .properties) }
}

extension InterfaceName {
  package static let properties: InterfaceName = "org.freedesktop.DBus.Properties"
}
