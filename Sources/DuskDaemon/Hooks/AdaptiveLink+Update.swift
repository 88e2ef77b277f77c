import DuskCore
import DuskFiles
import Linux

extension AdaptiveLink {
  /// Points the link at the variant for the present scheme. It may wait for the disk.
  func update(for layers: Layers) {
    let target = layers.state(of: app).drawnScheme == .dark ? dark : light
    guard Files.linkTarget(path) != target else { return }
    guard !isBlocked else {
      return Log.warning("\(path) is a real file, so it is not replaced by a link; move it away")
    }
    do {
      try Files.replaceLink(path, target: target)
    } catch {
      Log.warning("\(error)")
    }
  }
}
