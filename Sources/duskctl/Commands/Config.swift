import DBus
import DuskBus
import DuskFiles
import Linux

extension Command {
  private static let unset = Option(name: "unset", help: "Go back to the key's default")

  static let config = Command(
    name: "config", summary: "Print or change one key of duskd.conf",
    details: "The rest of the file stays as you wrote it. A schedule that you choose acts at once. "
      + "'duskctl check' prints the keys under their sections, and 'man duskd.conf' explains them.",
    operands: [
      Operand(name: "KEY", candidates: .words(Configuration.keyNames)),
      Operand(name: "VALUE", candidates: .files, count: .optional),
    ],
    options: [unset],
    examples: ["duskctl config schedule.mode sun", "duskctl config --unset desktop.dark-wallpaper"]
  ) { arguments in
    let (typed, value) = (
      arguments.operands[0].asciiLowercased, arguments.operands.dropFirst().first
    )
    guard Configuration.keyNames.contains(typed), let key = typed.cut(at: ".")?.after else {
      let names = Configuration.keyNames
      let match = names.first { $0.hasSuffix("." + typed) } ?? typed.nearestMatch(in: names)
      throw UsageError("there is no key \(typed.quoted)" + suggestion(match))
    }
    guard value == nil || !arguments.has(unset) else { throw UsageError("--unset takes no VALUE") }
    let present = try accept(ConfigurationReport(.current))
    guard value != nil || arguments.has(unset) else {
      return Terminal.print(present.value(of: key).map { [$0] } ?? [])
    }
    let changes = [(key, value)] + otherCoordinate(of: key, value, in: present)
    let editor = ConfigurationEditor(.current)
    _ = try parsed { try editor.edited(by: changes) }
    try editor.apply(changes)
    if changes.count > 1, let other = changes[1].1 {
      Log.warning(
        "a place needs both coordinates, so schedule.\(changes[1].0) is \(other) until you set it")
    }
    let now = ConfigurationReport(.current).configuration
    guard key == "mode", now.scheduleMode != .off else { return }
    warnOfNoPlace(in: now)
    _ = try? Connection.sessionBus().ask(.set(.follow, for: nil))
  }

  /// The file has both or neither.
  private static func otherCoordinate(of key: String, _ value: String?, in present: Configuration)
    -> ConfigurationEditor.Changes
  {
    guard let other = ["latitude": "longitude", "longitude": "latitude"][key] else { return [] }
    guard value != nil else { return [(other, nil)] }
    let ofZone = (LocalZone(.current).place?.cached ?? "0 0").words[other == "latitude" ? 0 : 1]
    return present.place == nil ? [(other, ofZone)] : []
  }
}
