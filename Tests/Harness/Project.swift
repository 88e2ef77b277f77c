import Glibc
import Linux

/// Where the things under test are.
package enum Project {
  package static let root = #filePath.parentPath.parentPath.parentPath

  /// `make test` names the release binaries; a bare `swift test` uses those beside the tests.
  package static let binaries =
    Environment.current["DUSK_BINARIES"] ?? (Files.linkTarget("/proc/self/exe") ?? "").parentPath

  package static let programs = ["duskd", "duskctl", "duskd-desktop"]

  /// Those that build or package the project again need the release binaries.
  package static let runsSlowTests = binaries.hasSuffix("/release")

  /// A sanitizer's own memory would drown any figure of ours.
  package static let isSanitized = dlsym(dlopen(nil, RTLD_LAZY), "__asan_init") != nil

  package static let runsBrowserTests = Environment.current["DUSK_BROWSERS"] != nil

  /// CI never skips a test: without root it fails instead.
  package static let runsRootTests = geteuid() == 0 || Environment.current["CI"] != nil
}

package struct Failure: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

/// SplitMix64, so that property tests repeat exactly.
package struct SeededGenerator: RandomNumberGenerator {
  private var state: UInt64

  package init(seed: UInt64) { state = seed }

  package mutating func next() -> UInt64 {
    state &+= 0x9e37_79b9_7f4a_7c15
    var mixed = (state ^ state >> 30) &* 0xbf58_476d_1ce4_e5b9
    mixed = (mixed ^ mixed >> 27) &* 0x94d0_49bb_1331_11eb
    return mixed ^ mixed >> 31
  }

  package mutating func pick<Element>(_ choices: [Element]) -> Element {
    choices[Int.random(in: choices.indices, using: &self)]
  }
}
