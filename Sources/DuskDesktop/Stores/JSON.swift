import CGio

/// A part of a JSON document. One that is not there reads as nothing.
final class JSON {
  private let node: OpaquePointer?

  init?(_ text: String) {
    guard let root = json_from_string(text, nil) else { return nil }
    node = root
  }

  private init(sharing node: OpaquePointer?) { self.node = node.map(json_node_ref) ?? nil }

  deinit { node.map(json_node_unref) }

  subscript(name: String) -> JSON {
    JSON(
      sharing: node(of: JSON_NODE_OBJECT).flatMap {
        json_object_get_member(json_node_get_object($0), name)
      })
  }

  var items: [JSON] {
    guard let array = node(of: JSON_NODE_ARRAY).flatMap(json_node_get_array) else { return [] }
    return (0..<json_array_get_length(array)).map {
      JSON(sharing: json_array_get_element(array, $0))
    }
  }

  var string: String? {
    node(of: JSON_NODE_VALUE).flatMap(json_node_get_string).map { String(cString: $0) }
  }

  /// 1 for `true`.
  var number: Int { node(of: JSON_NODE_VALUE).map { Int(json_node_get_int($0)) } ?? 0 }

  private func node(of type: JsonNodeType) -> OpaquePointer? {
    node.flatMap { json_node_get_node_type($0) == type ? $0 : nil }
  }
}
