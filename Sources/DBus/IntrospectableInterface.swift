extension Interface {
  static func introspectable(
    _ object: @escaping () -> [Interface], children: @escaping () -> [String]
  ) -> Interface {
    Interface(
      "org.freedesktop.DBus.Introspectable",
      methods: [
        Method("Introspect", out: ["xml_data": "s"]) { call, _ in
          let lines = object().flatMap(\.xml) + children().map { "<node name=\"\($0)\"/>" }
          call.reply(.string(element("node", "", lines).joined(separator: "\n") + "\n"))
        }
      ])
  }

  /// Names and signatures hold nothing that XML would need escaped.
  private var xml: [String] {
    func arguments(_ list: Arguments, _ direction: String = "") -> [String] {
      list.map { "<arg name=\"\($0.key)\" type=\"\($0.value)\"\(direction)/>" }
    }
    let constant =
      "<annotation name=\"org.freedesktop.DBus.Property.EmitsChangedSignal\" value=\"const\"/>"
    var lines = methods.flatMap {
      Self.element(
        "method", " name=\"\($0.name)\"",
        arguments($0.inputs, " direction=\"in\"") + arguments($0.outputs, " direction=\"out\""))
    }
    lines += signals.flatMap {
      Self.element("signal", " name=\"\($0)\"", arguments($1))
    }
    lines += properties.flatMap {
      let access = $0.set == nil ? "read" : "readwrite"
      return Self.element(
        "property", " name=\"\($0.name)\" type=\"\($0.signature)\" access=\"\(access)\"",
        $0.isConstant ? [constant] : [])
    }
    return Self.element("interface", " name=\"\(name)\"", lines)
  }

  private static func element(_ tag: String, _ attributes: String, _ content: [String])
    -> [String]
  {
    if content.isEmpty { return ["<\(tag)\(attributes)/>"] }
    return ["<\(tag)\(attributes)>"] + content.map { "  " + $0 } + ["</\(tag)>"]
  }
}
