import DuskApps
import DuskFiles
import Linux

/// The file in environment.d that loads the adapters into the sessions that systemd starts.
struct EnvironmentStep: SetupStep {
  /// It sorts last, so that it adds to what the user's own files set.
  static let fileName = "zz-duskd.conf"
  private static let generator =
    "/usr/lib/systemd/user-environment-generators/30-systemd-environment-d-generator"

  let setup: Setup
  private var adapters: Adapters { setup.adapters }

  func apply(with files: UserFiles) -> [SetupFact] {
    guard !adapters.variables.isEmpty else { return undo(with: files) }
    return attempt {
      guard !adapters.prefix.utf8.contains(where: "$\"'`\\:{}\n".utf8.contains) else {
        throw InputError(
          "the adapters cannot be loaded from \(adapters.prefix); install duskd in a folder whose "
            + "name has no quotes, braces, colon, backslash or $")
      }
      try files.create(file(in: setup.places.ofServices).path, text)
    }
  }

  func check() -> [SetupFact] {
    let missing = Adapters.toolkits.filter { adapters.variables(for: $0.toolkit).isEmpty }
    return missing.map { .adapterNotBuilt(toolkit: $0.name) }
      + (adapters.variables.isEmpty ? [] : ofNextLogin + ofThisLogin)
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    setup.places.all.flatMap { file(in: $0).withdraw(with: files) }
  }

  private var ofNextLogin: [SetupFact] {
    let services = setup.places.ofServices
    let lacking = file(in: services).lacks(text)
    guard lacking.isEmpty else { return lacking }
    return setup.lacks(after: [Self.generator], by: "systemd", in: services) ?? []
  }

  private var ofThisLogin: [SetupFact] {
    Adapters.toolkits.flatMap { toolkit, name -> [SetupFact] in
      let variables = adapters.variables(for: toolkit)
      guard let unset = variables.first(where: { !$0.isSet(in: setup.environment) }) else {
        return variables.isEmpty ? [] : [.adapterLoads(toolkit: name)]
      }
      let line = ProfileLine(replacing: unset.name, in: setup.environment.folders)
      return [line.map(SetupFact.variableReplaced) ?? .adaptersAwaitLogin]
    }
  }

  private func file(in environment: Environment) -> OwnLines {
    OwnLines(
      path: environment.folders.config + "/environment.d/" + Self.fileName, marks: ["duskd"])
  }

  private var text: String {
    // The system's installation sets this. Once it is removed, no app warns of a missing file.
    let isGuarded =
      ["/usr", "/usr/local"].contains(adapters.prefix)
      && Files.exists(adapters.prefix + "/lib/environment.d/50-duskd.conf")
    return adapters.variables.map { variable in
      let addition = "${\(variable.name):+\(variable.separator)}\(variable.item)"
      let guarded = isGuarded ? "${DUSKD_INSTALLED:+\(addition)}" : addition
      return "\(variable.name)=\"${\(variable.name)}\(guarded)\"\n"
    }.joined()
  }
}

extension Setup {
  /// What a login lacks, by a command that sets one up and prints its variables. Nil if it shows none.
  func lacks(after command: [String], by starter: String, in environment: Environment)
    -> [SetupFact]?
  {
    var fresh = environment
    for variable in adapters.variables { fresh[variable.name] = nil }
    guard let shown = LoginShell.variables(printedBy: command, in: fresh) else { return nil }
    return adapters.variables.filter { shown[$0.name]?.contains(text: $0.item) != true }.prefix(1)
      .map {
        ProfileLine(replacing: $0.name, in: environment.folders).map(SetupFact.variableReplaced)
          ?? .loginLacks(variable: $0.name, by: starter)
      }
  }
}
