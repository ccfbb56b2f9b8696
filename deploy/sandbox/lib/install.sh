# shellcheck shell=bash
# Fetches programs into the cache: from PATH, else apt, else conda-forge, else the makers' release.

KUBERNETES_PROGRAMS=(kube-apiserver kube-controller-manager kube-proxy kube-scheduler kubectl kubelet)

sandbox_install() {
  install_site
  once "$FRAMEWORKS" install_python
  once "$SERVERS" install_servers
  once "$CACHE/helm" install_helm
  once "$CACHE/mpi" install_mpi
}

install_site() {
  once "$PACKAGES" install_packages
  once "$TOOLS" install_tools
  [[ $SANDBOX_KERNEL == host ]] || once "$CACHE/helm" install_helm
  [[ $SANDBOX_SLURM == oldest ]] || once "$CURRENT_SLURM" install_current_slurm
}

# once DIRECTORY FUNCTION: has the function fill the directory, unless that has been done to the end.
once() { [[ -e $1/.complete ]] || locked "$1.lock" fill "$@"; }

fill() {
  [[ ! -e $1/.complete ]] || return 0
  rm -rf "$1"
  "$2"
  touch "$1/.complete"
}

install_packages() {
  command -v apt-get >/dev/null || die "the sandbox needs Debian or Ubuntu: there is no apt-get here"
  [[ -L /lib ]] || die "the sandbox needs a merged /usr (Debian 12, Ubuntu 24.04 or later)"
  local package program wanted=()
  while read -r package program; do
    [[ -n $program ]] && command -v "$program" >/dev/null || wanted+=("$package")
  done < <(grep '^[a-z]' "$HERE/packages.txt")
  say "installing with apt, into $PACKAGES and not onto this machine: ${wanted[*]}"
  quietly "$PACKAGES.log" setsid --wait unshare --mount --propagation private --pid --fork --kill-child --mount-proc \
    setpriv --bounding-set -sys_boot,-sys_module "$HERE/lib/install-packages" "$PACKAGES" "${wanted[@]}"
}

# Debian 12 borrows Debian 13's. Any other system has only its own.
install_current_slurm() {
  local mirror
  mkdir -p "$CURRENT_SLURM/layer/usr"
  # shellcheck disable=SC2016 # for apt
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' | awk '$1 == "bookworm" && !seen++ { print $2 }')
  [[ $mirror ]] || { say "this is not Debian 12, so SANDBOX_SLURM makes no difference: the system's own Slurm runs" && return; }
  say "installing Debian 13's Slurm, into $CURRENT_SLURM"
  quietly "$CURRENT_SLURM.log" unshare --mount --propagation private env -u SUDO_UID "$HERE/lib/with-tools" \
    "$HERE/lib/install-slurm" "$CURRENT_SLURM" trixie "$mirror"
}

install_tools() {
  mkdir -p "$TOOLS/bin"
  local program missing=() wanted=()
  for program in "${KUBERNETES_PROGRAMS[@]}"; do
    # Copied, since the sandbox's accounts cannot see into the caller's home.
    if is_our_release "$program"; then cp "$(command -v "$program")" "$TOOLS/bin/"; else missing+=("$program"); fi
  done
  if ! conda_program >/dev/null; then
    for program in "${missing[@]}"; do download_kubernetes "$program"; done
    command -v apptainer >/dev/null || say "Apptainer needs micromamba, mamba or conda: jobs will use another runtime"
    return
  fi
  ((${#missing[@]} == 0)) || wanted+=(kubernetes-{server,node,client}"=$KUBERNETES_VERSION")
  [[ $(command -v apptainer) == /usr/* ]] || { wanted+=(apptainer) && missing+=(apptainer); }
  ((${#wanted[@]} == 0)) || conda_create "$TOOLS/conda" "${wanted[@]}"
  for program in "${missing[@]}"; do ln -s "$TOOLS/conda/bin/$program" "$TOOLS/bin/"; done
}

is_our_release() {
  local ask=(--version)
  [[ $1 != kubectl ]] || ask=(version --client)
  [[ $("$1" "${ask[@]}" 2>/dev/null) == *" v${KUBERNETES_VERSION%.*}."* ]]
}

download_kubernetes() {
  local architecture url
  architecture=$(dpkg --print-architecture)
  url=${SANDBOX_KUBERNETES_RELEASES:-https://dl.k8s.io/release}/v$KUBERNETES_VERSION/bin/linux/${architecture/ppc64el/ppc64le}/$1
  say "downloading $url"
  "${WITH_TOOLS[@]}" curl --fail --location --progress-bar "$url" >"$TOOLS/bin/$1"
  [[ $(sha256sum <"$TOOLS/bin/$1") == "$("${WITH_TOOLS[@]}" curl -fsSL "$url.sha256")  -" ]] ||
    die "$url does not match its published checksum"
  chmod +x "$TOOLS/bin/$1"
}

install_python() { conda_create "$FRAMEWORKS" "${FRAMEWORK_PACKAGES[@]}"; }

install_servers() { conda_create "$SERVERS" "${SERVER_PACKAGES[@]}"; }

install_mpi() { conda_create "$CACHE/mpi" mpich; }

# The tests need Helm 4, whatever is on PATH.
install_helm() { conda_create "$CACHE/helm" 'kubernetes-helm>=4'; }

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

conda_create() {
  local prefix=$1 conda
  shift
  conda=$(conda_program) || die "micromamba, mamba or conda is needed to install $*"
  say "installing from conda-forge, into $prefix: $*"
  quietly "$prefix.log" env CONDA_PKGS_DIRS="$CACHE/conda-packages" CONDA_REGISTER_ENVS=false XDG_CACHE_HOME="$CACHE/conda-packages" \
    "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}
