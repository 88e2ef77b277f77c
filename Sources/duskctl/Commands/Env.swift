import DuskApps
import Linux

extension Command {
  static let env = Command(
    name: "env", summary: "Print the variables that load the Qt and GTK adapters",
    details: "For a profile that 'duskctl enable' cannot edit.",
    examples: ["eval \"$(duskctl env)\""]
  ) { _ in
    let variables = Adapters(beside: Process.executable).variables
    if variables.isEmpty { Log.warning("no adapter is installed; 'make' says what each needs") }
    Terminal.print(variables.map { "export \($0.name)=\($0.value(in: .current).shellQuoted)" })
  }
}
