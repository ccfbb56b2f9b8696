---
object:
  apiVersion: "slipway.dev/v1alpha1"
  kind: "SlurmJob"
  metadata:
    annotations:
      slipway.dev/run-id: "@RUN_ID@"
    finalizers:
    - "slipway.dev/cancel"
    name: "@NAME@"
    namespace: "@NAMESPACE@"
  spec:
    command:
    - "sh"
    - "-c"
    - |
      echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs
      echo began
      until test -s go; do sleep 0.5; done; read code <go
      echo ended $WORD
      exit ${code:-0}
    env:
    - name: "WORD"
      value: "kept"
  status:
    cluster: "@NAMESPACE@"
    conditions:
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "SubmitUnconfirmed"
      status: "False"
      type: "Submitted"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Complete"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: "Slurm is being searched for the job, which it may or may not have: Socket timed out on send/recv operation."
      reason: "SubmitUnconfirmed"
      status: "True"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Stalled"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Connected"
      status: "True"
      type: "Reachable"
    directory: "@STATE@/jobs/@KEY@"
    message: "Slurm is being searched for the job, which it may or may not have: Socket timed out on send/recv operation."
    observedGeneration: 1
    phase: "Pending"
    reason: "SubmitUnconfirmed"
    user: "usera"
files:
  jobs/@KEY@/:
    mode: "700"
    text: ""
  jobs/@KEY@/.slipway/:
    mode: "700"
    text: ""
  jobs/@KEY@/.slipway/arguments:
    mode: "600"
    text: "--job-name=@NAME@\0--output=logs/slurm.log\0--open-mode=append\0--requeue\0@STATE@/jobs/@KEY@/.slipway/batch\0"
  jobs/@KEY@/.slipway/batch:
    mode: "600"
    text: |
      #!/bin/bash
      state=@STATE@
      key=@KEY@
      init=@STATE@/init/@DIGEST@
      setup=''
      working_dir=''
      image=''
      mount_sources=()
      mount_targets=()
      mount_modes=()
      srun_args=()
      first_log=rank-0.log
      checkpoint_signal=''
      restart_when=''
      restart_limit=0
      @COMMAND_BATCH@
  jobs/@KEY@/.slipway/format:
    mode: "600"
    text: |
      1
  jobs/@KEY@/.slipway/launch.json:
    mode: "600"
    text: |
      {
        "command" : [ "sh", "-c", "echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs\necho began\nuntil test -s go; do sleep 0.5; done; read code <go\necho ended $WORD\nexit ${code:-0}\n" ],
        "terminationGraceSeconds" : 30
      }
  jobs/@KEY@/.slipway/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  jobs/@KEY@/.slipway/submit.1.answer:
    mode: "644"
    text: |
      sbatch: error: Socket timed out on send/recv operation
      exit=1
  jobs/@KEY@/logs/:
    mode: "700"
    text: ""
  secrets/@KEY@/:
    mode: "700"
    text: ""
  secrets/@KEY@/env:
    mode: "600"
    text: "WORD=kept\0"
