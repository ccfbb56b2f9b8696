# shellcheck shell=bash disable=SC2154 # read_record sets $content
# A run that goes on in an earlier run's copy of its source. Its own jobs/KEY/source becomes a link to
# that of the first run of the chain, ROOT. sources/ROOT.holder names the run that has the directory now,
# and sources/ROOT.sums what in it is source, as opposed to what jobs have written.

# take_over STATE_DIR KEY EARLIER_KEY LIVE_KEY...: says "busy" while another run may use the directory,
# and "problem" if it cannot be had. The run has its own copy already. Any step may be repeated.
take_over() {
  local -x LC_ALL=C
  local copy=$1/jobs/$2/source shared=$1/jobs/$3/source root holder content queue complaint
  [[ ! -L $shared ]] || shared=$(readlink "$shared")
  root=${shared%/source} root=${root##*/} holder=$root
  if ! is name "$root" || [[ $shared != "$1/jobs/$root/source" || -L $shared || ! -d $shared ]]; then
    say problem "that job's copy of its source is gone"
    return
  fi
  read_record "$1/sources/$root.holder" 256 && holder=${content%$'\n'}
  if [[ $holder != "$2" ]]; then
    [[ " ${*:4} " != *" $holder "* ]] || { say busy "the run $holder has the directory" && return; }
    queue=$(slurm squeue --me --all --noheader --format=%o 2>&1) || { say busy "Slurm cannot confirm that it is free: ${queue:0:500}" && return; }
    [[ $queue != *"/records/$holder/batch"* ]] || { say busy "Slurm still has a job of the run $holder" && return; }
  fi
  if [[ -d $copy && ! -L $copy ]] && ! complaint=$(lay_source_over "$1" "$2" "$root" 2>&1); then
    blame_disk "$1"
    say problem "${complaint:0:1000}"
  elif [[ -L $copy ]] || try ln -sT "$shared" "$copy"; then
    # What is older than this counts as given to the job, and not as written by it.
    touch -r "$1/sources/$2" "$1/sources/$2"
  fi
}

paths() { cut -zc 67- "$@" | sort -zu; }

# lay_source_over STATE_DIR KEY ROOT. Each list is a set of fingerprints.
lay_source_over() (
  local copy=$1/jobs/$2/source shared=$1/jobs/$3/source sums=$1/sources/$3.sums work=$1/sources/incoming.$BASHPID.$RANDOM conflicts
  mkdir "$work" && cd "$work" || return
  trap 'remove_trees "$work"' EXIT
  know_source "$1" "$3" || { echo "it is no longer known which of that job's files are its source's" && return 1; }
  fingerprints "$copy" >new && sort -zu new "$sums" >either && fingerprints "$shared" "$work/either" >present || return
  comm -z23 present "$sums" >written && comm -z23 new present >lacking || return
  mapfile -d '' -n 5 conflicts < <(comm -z12 <(paths written) <(paths lacking))
  if ((${#conflicts[@]})); then
    echo "the new source has other content for what that job wrote: ${conflicts[*]#./}. Leave it out of the source, or remove it there"
    return 1
  fi
  # Until the end, the files of both sources count as source.
  comm -z23 new written >given && sort -zu given "$sums" >either && mv -fT either "$sums" &&
    echo "$2" >holder && mv -fT holder "$1/sources/$3.holder" || return
  comm -z12 present "$sums" | comm -z23 - new >outdated && remove_listed "$shared" "$work/outdated"
  cp -RPT --remove-destination --preserve=mode,timestamps --reflink=auto "$copy" "$shared" &&
    mv -fT given "$sums" && mv -T "$copy" replaced
)
