# shellcheck shell=bash disable=SC2034 # protocol.sh reads these
# slipway-gate: all that Slipway's operator runs on a login node.
#
# A channel has one mode, and takes only that mode's verbs. Each verb is the function of that name
# below. Its arguments are data: they are checked against the kinds given here, and never evaluated.
# A kind that ends in "..." stands for any number of words. A verb that changes its meaning must change
# its name or its kinds: those are what an operator compares with a site's older copy.

GATE_PROTOCOL=1

declare -A GATE_VERBS=(
  # Many requests, from the operator itself.
  [jobs / ping]=''
  [jobs / probe]='text name'
  [jobs / install_init]='init'
  [jobs / sweep]='path number name'
  [jobs / owners]='path name'
  [jobs / list_spool]='path'
  [jobs / clear_spool]='path name...'
  [jobs / stage]='path init name...'
  [jobs / fetch]='text text number'
  [jobs / unpack_snapshot]='path name name'
  [jobs / check_out]='path name text text text text text'
  [jobs / take_over]='path name name name...'
  [jobs / sweep_sources]='path number name...'
  [jobs / queue]='text'
  [jobs / accounting]='text text selection'
  [jobs / look]='path name'
  [jobs / submit]='path name number number text'
  [jobs / mark]='path name name'
  [jobs / control]='path name target...'
  [jobs / resume]='path name target...'
  [jobs / update]='path name text...'
  [jobs / finish]='path name text'
  [jobs / discard]='path name'
  [jobs / disown_run]='path name number'
  [jobs / reclaim]='path name'
  # Many requests, for `logs`, `cp` and the upload of snapshots.
  [files / search]='path name name text number number? text name'
  [files / part]='path name name text number number'
  [files / bundle]='path name name text text...'
  [files / logs]='path name number...'
  [files / outputs]='path name number...'
  [files / attempts]='path name'
  [files / ledger]='path name name number'
  [files / find_chunks]='path number number'
  [files / fill_pack]='path name number number'
  [files / seal_pack]='path name number number'
  [files / name_snapshot]='path name number'
  # One command of a user's, which has the channel to itself.
  [session / enter]='path name number number? number? text text...'
  [session / forward]='path name number number? number? init'
  [session / measure]='path name number number?'
  [session / send]='path name number number? number name'
  [session / cancel_elements]='path name number number? target...'
  [session / cancel_packed]='path name target'
  [session / offer]='text'
  [session / receive]='path name name text text'
  [session / remove]='path name name name text...'
  [session / store_values]='path name number'
  [session / read_script]='text text number'
  [session / test_only]='text text text...'
  [session / purge]='path'
  [session / examine]='path init'
)

# A verb whose leak is closed, and which keeps its arguments, gets the next revision; the first is 1.
# An operator does not use a site's copy of it that has a lower one.
declare -A GATE_REVISIONS=([search]=2 [part]=2)

# is KIND WORD
is() {
  case $1 in
    text) true ;;
    path) [[ $2 == /* ]] ;;
    init) [[ $2 =~ ^/.*/init/[0-9a-f]+$ ]] ;;
    cluster) [[ $2 != *[!A-Za-z0-9_.-]* ]] ;;
    name) [[ $2 == [a-z0-9]* && $2 != *[!a-z0-9.-]* ]] ;;
    number) [[ $2 == 0 || ($2 == [1-9]* && $2 != *[!0-9]* && ${#2} -le 18) ]] ;;
    number\?) [[ -z $2 ]] || is number "$2" ;;
    target) [[ $2 == [a-z0-9]* && $2 != *[!]a-z0-9_,[-]* ]] ;;
    selection) [[ $2 == --jobs=* || $2 == --starttime=* ]] ;;
    *) false ;;
  esac
}
