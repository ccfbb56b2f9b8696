# shellcheck shell=sh
export LANG=C.UTF-8
export SCRATCH="$HOME/scratch"
# The nodes share a kernel, which would tempt MPI to use shared memory between them.
export UCX_TLS=tcp,self
