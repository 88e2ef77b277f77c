// Stores the mode given as its argument, if any, and prints an icon for each scheme.
import Dusk

let appearance = try await Appearance(appID: "org.example.Editor")
if let mode = CommandLine.arguments.dropFirst().first.flatMap(AppearanceMode.init) {
  try await appearance.setMode(mode)
}

let icon = Adaptive(light: "sun.png", dark: "moon.png")
for await scheme in appearance.colorSchemes {
  print(icon[scheme])
}
