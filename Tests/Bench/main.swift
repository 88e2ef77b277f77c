// bench [NAME...] prints the figures of docs/performance.md; `bench soak [TOOLKIT...]` is a test.
import Glibc
import Harness
import Linux

let measures: KeyValuePairs<String, () throws -> Void> = [
  "calls": measureCallsAndSignals, "starts": measureStarts, "idle": measureIdle,
  "apps": measureManyApps, "listeners": measureManyListeners,
  "front": measureFront, "adapters": measureAdapters, "window": measureWindow,
  "connections": measureFrontsConnections, "registrations": measureRegistrations,
  "terminals": measureFiftyTerminals, "collisions": measureCollisions,
  "setting": measureSettingAnApp, "pictures": measurePictures,
]
let names = CommandLine.arguments.dropFirst()
Process.raiseDescriptorLimit()
do {
  if names == ["soak"] {
    try TestSession.Bus.allCases.forEach(soak)
    try soakFront()
    try TestSession.toolkits.forEach(soakAdapter)
  } else if names.first == "soak" {
    try names.dropFirst().forEach(soakAdapter)
  } else {
    print(
      "| Measure | Ours | Reference | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |")
    for (name, measure) in measures where names.isEmpty || names.contains(name) { try measure() }
  }
} catch {
  print(error)
  exit(1)
}
