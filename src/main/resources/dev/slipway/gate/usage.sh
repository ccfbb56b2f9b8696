# shellcheck shell=bash
# Runs on a compute node. It reads /proc because sstat knows nothing where accounting is off, and
# has no figure for each rank.

sample() {
  echo "time $(</proc/uptime)"
  cat /proc/[0-9]*/stat | sed 's/ (.*) / /; s/^/stat /'
}

# Prints "used RANK NODE MILLICORES BYTES CPUS GPUS" for each of the job's tasks here. A process
# belongs to the task that its environment names, or else to its parent's. A script's shell is
# rank -1.
usage() {
  export LC_ALL=C
  {
    grep -zHE '^(SLURM_(JOB_ID|STEP_ID|PROCID)|SLIPWAY_VISITOR|CUDA_VISIBLE_DEVICES)=' /proc/[0-9]*/environ |
      tr '\0\n' '\n ' | sed -E 's|^/proc/([0-9]+)/environ:([^=]*)=|env \1 \2 |'
    grep -H Cpus_allowed_list /proc/[0-9]*/status | sed -E 's|^/proc/([0-9]+)/status:[^:]*:|env \1 cpus|'
    sample
    sleep 0.5
    sample
  } 2>/dev/null | awk -v "job=$SLURM_JOB_ID" -v "node=$SLURMD_NODENAME" -v "hertz=$(getconf CLK_TCK)" -v "page=$(getconf PAGESIZE)" '
    $1 == "env" { env[$2, $3] = $4 }
    $1 == "time" { time[++pass] = $2 }
    $1 == "stat" { parent[$2] = $4; ticks[$2] += (2 * pass - 3) * ($14 + $15 + $16 + $17); if (pass == 2) pages[$2] = $24 }
    END {
      for (pid in parent) {
        owner = pid
        while ((owner in parent) && env[owner, "SLURM_JOB_ID"] == "") owner = parent[owner]
        if (env[owner, "SLURM_JOB_ID"] != job || env[owner, "SLIPWAY_VISITOR"] != "") continue
        step = env[owner, "SLURM_STEP_ID"]
        # Slurm 26.05 gives a batch script the step -5.
        in_script = step == "" || step < 0
        task = step " " (in_script ? -1 : env[owner, "SLURM_PROCID"])
        used[task] += ticks[pid]
        resident[task] += pages[pid]
        if (env[pid, "cpus"] != "" && pid + 0 > newest[task] + 0) {
          newest[task] = pid
          place[task] = env[pid, "cpus"] " " env[owner, "CUDA_VISIBLE_DEVICES"]
        }
      }
      for (task in used) {
        rank = task
        sub(/.* /, "", rank)
        printf "used %d %s %.0f %.0f %s\n", rank, node, (used[task] > 0 ? used[task] : 0) * 1000 / hertz / (time[2] - time[1]), resident[task] * page, place[task]
      }
    }'
}

# gpu_loads INIT_DIR ENV_FILE: "gpu NODE" before each line of `slipway-init gpus`. A job's variables may
# say where NVML is. A driver that hangs or fails costs only these lines.
gpu_loads() {
  local variables=$2
  [[ -f $variables ]] || variables=/dev/null
  timeout -k 1 5 "$1/$(uname -m)/bin/slipway-init" gpus --env-file "$variables" 2>/dev/null | sed "s/^/gpu $SLURMD_NODENAME /"
}
