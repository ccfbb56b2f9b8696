# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# A site's own engine, which is given the image as it was typed.

# fill WORD: adds it to `container` with its placeholders filled, in one pass so that no value is read as one.
fill() {
  local rest=$1 word=''
  while [[ $rest =~ \{(image|directory|authfile|source|target|mode)\} ]]; do
    word+=${rest%%"${BASH_REMATCH[0]}"*}${values[${BASH_REMATCH[1]}]}
    rest=${rest#*"${BASH_REMATCH[0]}"}
  done
  container+=("$word$rest")
}

prepare_runtime() {
  local word i
  local -A values=([image]=$image [directory]=$directory [authfile]=$auth_file)
  [[ $image != /* || -e $image ]] || fail "the image $image does not exist"
  [[ ${template[0]} == -* ]] || need_program "${template[0]}"
  order_mounts
  container=()
  for word in "${template[@]}"; do
    if [[ $word =~ \{(source|target|mode)\} ]]; then
      for i in "${!mount_sources[@]}"; do
        values+=([source]=${mount_sources[i]} [target]=${mount_targets[i]} [mode]=${mount_modes[i]})
        fill "$word"
      done
    elif [[ $word != *'{authfile}'* || -e $auth_file ]]; then
      fill "$word"
    fi
  done
}
