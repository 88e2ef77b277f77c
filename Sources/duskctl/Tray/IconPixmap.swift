import DBus
import DuskCore

/// The icon for a panel that does not find the named one, as swaybar does not.
enum IconPixmap {
  private static let size = 32
  /// Alpha, red, green and blue. It shows on dark and on light panels.
  private static let amber: [UInt8] = [0xff, 0xe5, 0xa5, 0x0a]
  private static let clear: [UInt8] = [0, 0, 0, 0]

  /// An `a(iiay)`: a disc for light, a crescent for dark, half a disc for `follow`, and a ring while
  /// there is no daemon.
  static func value(for mode: Mode?) -> Value {
    let steps = (0..<size).map { (Double($0) + 0.5) / Double(size) * 2 - 1 }
    var bytes: [UInt8] = []
    for y in steps {
      for x in steps { bytes += covers(x, y, mode) ? amber : clear }
    }
    let side = Value.int32(Int32(size))
    let pixmap = Value.structure([side, side, .array(of: "y", bytes.map(Value.byte))])
    return .array(of: "(iiay)", [pixmap])
  }

  /// Both run from -1 to 1.
  private static func covers(_ x: Double, _ y: Double, _ mode: Mode?) -> Bool {
    func isInDisc(_ x: Double, _ y: Double, radius: Double) -> Bool {
      x * x + y * y < radius * radius
    }
    guard isInDisc(x, y, radius: 0.9) else { return false }
    let isOnRim = !isInDisc(x, y, radius: 0.7)
    switch mode {
    case .light: return true
    case .dark: return !isInDisc(x - 0.45, y + 0.35, radius: 0.75)
    case .follow: return isOnRim || x < 0
    case nil: return isOnRim
    }
  }
}
