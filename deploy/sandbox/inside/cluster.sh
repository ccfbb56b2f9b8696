# shellcheck shell=bash
# The parts of the Slurm cluster.

serve_munge() { as munge munged --foreground --force --key-file "$SITE/munge.key" --seed-file /run/munge/seed; }
serves_munge() { munge --no-input; }

serve_mariadb() {
  local options=(--no-defaults --datadir="$SITE/mariadb" --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0
    --innodb-use-native-aio=0 --innodb-flush-method=nosync --innodb-file-per-table=0 --debug-no-sync)
  # slurmdbd reads associations through stored procedures, which need the system tables.
  [[ -d $SITE/mariadb/mysql ]] || (as slurm mariadb-install-db "${options[@]}" --force --skip-test-db)
  as slurm mariadbd "${options[@]}" --skip-grant-tables --bind-address=127.0.0.1 --socket=/run/slurm/mariadb.sock
}
serves_mariadb() { listens 3306; }

serve_slurmdbd() { as slurm slurmdbd -D; }
serves_slurmdbd() { listens 6819 && { [[ -e $SITE/associated ]] || associate; }; }

# Slurm enforces limits only where everyone has an association.
associate() {
  sacctmgr --immediate add cluster sandbox
  sacctmgr --immediate add account lab
  sacctmgr --immediate add user "$(paste -sd , "$SITE/accounts")" account=lab
  sacctmgr --immediate modify user userhpc set MaxSubmitJobs=2 && touch "$SITE/associated"
}

serve_slurmctld() { as slurm slurmctld -D; }
serves_slurmctld() { listens 6817 && scontrol ping | grep -q UP; }

serve_node() { exec nsenter --net="/run/netns/$1" unshare --mount --pid --uts --ipc --fork --kill-child "$SITE/inside/node" "$1"; }
serves_node() {
  (: <>"/dev/tcp/$1/6818") && sinfo --noheader --nodes "$1" --format %T | grep -qE '^(idle|mixed|allocated|completing|drain[a-z]*)-?$'
}

serve_sshd() { exec /usr/sbin/sshd -D -e; }
serves_sshd() { listens 22; }

serve_registry() { as slipway docker-registry serve /etc/registry/open.yml; }
serves_registry() {
  listens 5000 || return
  skopeo inspect --raw docker://registry:5000/busybox:latest && return
  # shellcheck source=/dev/null
  . /etc/sandbox.env
  tar -C "$SANDBOX_IMAGE" -cf "$SITE/busybox.tar" .
  skopeo copy "tarball:$SITE/busybox.tar" docker://registry:5000/busybox:latest
}

# The same images behind a password.
serve_private-registry() {
  as slipway REGISTRY_HTTP_ADDR=:5001 REGISTRY_AUTH=htpasswd REGISTRY_AUTH_HTPASSWD_REALM=sandbox \
    REGISTRY_AUTH_HTPASSWD_PATH=/etc/registry/htpasswd docker-registry serve /etc/registry/open.yml
}
serves_private-registry() { listens 5001; }

# The same images behind tokens, which come from another host.
serve_token-registry() { as slipway python3 "$SITE/inside/token-registry.py"; }
serves_token-registry() { listens 5002; }
