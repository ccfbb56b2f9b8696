#!/bin/sh
# A folder to try `run` in: kubectl slurm run -N2 --fetch 'out/*.json' -- ./train.sh
set -eu
echo "rank $RANK of $WORLD_SIZE trains on $(hostname)"
mkdir -p out
echo "{\"rank\": $RANK, \"loss\": 0.$((25 + RANK))}" >"out/rank-$RANK.json"
