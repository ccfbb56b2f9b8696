# shellcheck shell=bash
# Runs the request in $1 under the account's login shell, so that Slurm's commands see the
# environment, limits and umask that its owner would have. Only on standard input does tcsh take a
# command as a login shell.
logged_in() {
  SLIPWAY_REQUEST=$1 "${SHELL:-/bin/sh}" -l <<'END'
exec bash -c 'slipway_request=$SLIPWAY_REQUEST; unset SLIPWAY_REQUEST; eval "$slipway_request"'
END
}
