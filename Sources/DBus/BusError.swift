/// An error as it travels on the bus.
package struct BusError: Error, Equatable, CustomStringConvertible {
  package let name: ErrorName
  package let message: String

  package init(_ name: ErrorName, _ message: String) {
    self.name = name
    self.message = message
  }

  package var description: String { message.isEmpty ? name.description : message }

  /// The peer is there, and does not have what was called.
  package var meansNoSuchMember: Bool {
    [.unknownObject, .unknownInterface, .unknownMethod].contains(name)
  }
}

extension ErrorName {
  package static let accessDenied = standard("AccessDenied")
  package static let disconnected = standard("Disconnected")
  package static let failed = standard("Failed")
  package static let invalidArguments = standard("InvalidArgs")
  package static let ioError = standard("IOError")
  package static let limitsExceeded = standard("LimitsExceeded")
  package static let nameHasNoOwner = standard("NameHasNoOwner")
  package static let noReply = standard("NoReply")
  package static let noServer = standard("NoServer")
  package static let propertyReadOnly = standard("PropertyReadOnly")
  package static let serviceUnknown = standard("ServiceUnknown")
  package static let unknownInterface = standard("UnknownInterface")
  package static let unknownMethod = standard("UnknownMethod")
  package static let unknownObject = standard("UnknownObject")
  package static let unknownProperty = standard("UnknownProperty")

  private static func standard(_ name: String) -> ErrorName {
    ErrorName(stringLiteral: "org.freedesktop.DBus.Error." + name)
  }
}

package typealias Reply = Result<[Value], BusError>
