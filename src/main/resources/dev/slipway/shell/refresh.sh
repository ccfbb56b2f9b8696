# shellcheck shell=bash
# refresh DIRECTORY...: makes this host forget that names in them were missing, which a client of a shared
# file system may remember for a minute. NFS forgets when the directory is read. Other caches keep a name
# until something tries to create it: linking a directory does that, and always fails.
refresh() {
  local directory entry
  for directory; do
    for entry in "$directory"/*; do
      [[ -e $entry || -L $entry || $entry == */\* ]] || link "$directory" "$entry" 2>/dev/null
    done
  done
  return 0
}
