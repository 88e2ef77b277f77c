import DuskCore
import Linux

/// A picture that shows a wallpaper, which may itself be a slideshow of GNOME's or a package of Plasma's.
package func preview(ofWallpaper path: String, for side: Scheme) -> String? {
  if Files.kind(of: path) == .regular {
    guard path.hasSuffix(".xml") else { return path }
    let bytes = (try? Files.read(path)) ?? []
    // A picture's sizes stand inside it.
    return Markup(bytes).elements.lazy.map { String(bytes: bytes[$0.contents]).trimmed }
      .first { $0.hasPrefix("/") && Files.kind(of: $0) == .regular }
  }
  let folders = (side == .dark ? ["images_dark"] : []) + ["images"]
  return folders.map { "\(path)/contents/\($0)/" }
    .flatMap { folder in Files.names(in: folder).map { folder + $0 } }
    .first { Files.kind(of: $0) == .regular }
}
