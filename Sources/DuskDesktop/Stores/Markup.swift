import CGio
import Linux

/// An XML document's elements, with where their contents are, so that one can be edited in place.
struct Markup {
  struct Element {
    /// Its own name, after those of the elements that it is in.
    let path: [String]
    let attributes: [String: String]
    /// From the end of its start tag to the start of its end tag.
    fileprivate(set) var contents: Range<Int>
  }

  private final class Reading {
    var elements: [Element] = []
    var open: [Int] = []
    /// The tag that GLib is being given.
    var tag = 0..<0
  }

  /// In the order in which they start.
  let elements: [Element]

  /// It stops at the first fault. An element that is still open there has no contents.
  init(_ bytes: [UInt8]) {
    var parser = GMarkupParser()
    parser.start_element = { _, name, names, values, data, _ in
      guard let name, let names, let values, let data else { return }
      let reading = Unmanaged<Reading>.fromOpaque(data).takeUnretainedValue()
      var attributes: [String: String] = [:]
      for index in 0... {
        guard let name = names[index], let value = values[index] else { break }
        attributes[String(cString: name)] = String(cString: value)
      }
      let path =
        (reading.open.last.map { reading.elements[$0].path } ?? []) + [String(cString: name)]
      reading.open.append(reading.elements.count)
      reading.elements.append(
        Element(
          path: path, attributes: attributes,
          contents: reading.tag.upperBound..<reading.tag.upperBound))
    }
    parser.end_element = { _, _, data, _ in
      guard let reading = data.map({ Unmanaged<Reading>.fromOpaque($0).takeUnretainedValue() }),
        let index = reading.open.popLast()
      else { return }
      let start = reading.elements[index].contents.lowerBound
      reading.elements[index].contents = start..<max(start, reading.tag.lowerBound)
    }
    let reading = Reading()
    withUnsafePointer(to: parser) { parser in
      let context = g_markup_parse_context_new(
        parser, .init(rawValue: 0), Unmanaged.passUnretained(reading).toOpaque(), nil)
      defer { g_markup_parse_context_free(context) }
      // GLib tells no offsets, so it gets the text up to one ">" at a time. It knows no byte order mark.
      var start = bytes.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0
      for end in bytes.offsets(of: ">").map({ $0 + 1 }) {
        reading.tag = (bytes[start..<end].lastIndex(of: UInt8(ascii: "<")) ?? start)..<end
        let piece = bytes[start..<end].map(CChar.init(bitPattern:))
        guard g_markup_parse_context_parse(context, piece, piece.count, nil) != 0 else { break }
        start = end
      }
    }
    elements = reading.elements
  }
}
