# shellcheck shell=sh
export LANG=C.UTF-8
export SCRATCH="$HOME/scratch"
# MPI over plain TCP. With UCX it can hang in MPI_Finalize.
export MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp
