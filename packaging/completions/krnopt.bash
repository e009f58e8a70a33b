# shellcheck shell=bash
_krnopt() {
  local typed=${COMP_WORDS[COMP_CWORD]}
  [[ $typed == = ]] && typed=
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$typed" 2>/dev/null | cut -f1)
}
complete -o default -F _krnopt krnopt
