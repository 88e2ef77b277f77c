extension Completion {
  /// By shell. Each calls `duskctl __complete` with the words so far; status 3 asks for files.
  static let scripts = [
    "bash": """
    _duskctl() {
      local offered
      offered=$(duskctl __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")
      [ $? != 3 ] || compopt -o default 2>/dev/null
      COMPREPLY=()
      [ -z "$offered" ] || mapfile -t COMPREPLY <<<"$offered"
    }
    complete -F _duskctl duskctl
    """,
    "zsh": """
    #compdef duskctl
    _duskctl() {
      local offered
      offered=$(duskctl __complete -- "${(@)words[2,CURRENT]}")
      if (( $? == 3 )); then _files; else compadd -- ${(f)offered}; fi
    }
    if [[ $funcstack[1] == _duskctl ]]; then _duskctl "$@"; else compdef _duskctl duskctl; fi
    """,
    "fish": """
    function __duskctl_complete
      set -l current (commandline -ct)
      duskctl __complete -- (commandline -opc)[2..] "$current"
      test $status != 3; or __fish_complete_path "$current"
    end
    complete -c duskctl -f -a '(__duskctl_complete)'
    """,
  ]
}
