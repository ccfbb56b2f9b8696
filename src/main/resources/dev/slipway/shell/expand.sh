# shellcheck shell=bash
# expand_path PATH [NAME=value...]
# Sets $expanded to the path with a leading ~, $NAME and ${NAME} filled in from those entries
# or the environment, and nothing else interpreted. If a variable is unset it fails, and $expanded
# says which.
expand_path() {
  local rest=$1 name value entry
  expanded=
  if [[ $rest == \~ || $rest == \~/* ]]; then
    expanded=$HOME rest=${rest:1}
  fi
  while [[ $rest =~ \$([A-Za-z_][A-Za-z0-9_]*)|\$\{([A-Za-z_][A-Za-z0-9_]*)\} ]]; do
    name=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
    expanded+=${rest%%"${BASH_REMATCH[0]}"*}
    rest=${rest#*"${BASH_REMATCH[0]}"}
    for entry in "${@:2}"; do
      [[ $entry == "$name="* ]] && expanded+=${entry#*=} && continue 2
    done
    if ! value=$(printenv "$name"); then
      expanded="$1 names \$$name, which is not set on the cluster"
      return 1
    fi
    expanded+=$value
  done
  expanded+=$rest
}
