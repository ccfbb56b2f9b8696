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
      test -n "$SLURM_RESTART_COUNT" || { scontrol uhold $SLURM_JOB_ID; exit 1; }
      echo ended $WORD
      exit ${code:-0}
    env:
    - name: "WORD"
      value: "kept"
    restart:
      limit: 1
      when:
      - "Error"
  status:
    cluster: "@NAMESPACE@"
    conditions:
    - lastTransitionTime: "2026-12-26T07:07:01Z"
      message: "Slurm job @JOB_ID@."
      reason: "Accepted"
      status: "True"
      type: "Submitted"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Queued"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Queued"
      status: "False"
      type: "Complete"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Queued"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: "The job is queued: it is held; scontrol release lets it go (Slurm: JobHeldUser)."
      reason: "JobHeldUser"
      status: "True"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Queued"
      status: "False"
      type: "Stalled"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Connected"
      status: "True"
      type: "Reachable"
    coordinator: "node1:20404"
    directory: "@STATE@/jobs/@KEY@"
    expectedStartTime: "2026-12-26T07:07:13Z"
    failure:
      logTail: |-
        slipway-init: rank 0 of 1 on node1, local rank 0 of 1, cpus 0-1, gpus none, coordinator node1:20404
        began
      node: "node1"
      rank: 0
    jobId: "@JOB_ID@"
    message: "The job is queued: it is held; scontrol release lets it go (Slurm: JobHeldUser)."
    nodeList: "node1"
    observedGeneration: 1
    outputPath: "@STATE@/jobs/@KEY@/logs/attempt-0/rank-0.log"
    phase: "Queued"
    reason: "JobHeldUser"
    restarts: 1
    slurmState: "PENDING"
    startTime: "2026-12-26T07:07:01Z"
    submitTime: "2026-12-26T07:07:01Z"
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
      restart_when=Error
      restart_limit=1
      @COMMAND_BATCH@
  jobs/@KEY@/.slipway/format:
    mode: "600"
    text: |
      1
  jobs/@KEY@/.slipway/launch.json:
    mode: "600"
    text: |
      {
        "command" : [ "sh", "-c", "echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs\necho began\ntest -n \"$SLURM_RESTART_COUNT\" || { scontrol uhold $SLURM_JOB_ID; exit 1; }\necho ended $WORD\nexit ${code:-0}\n" ],
        "terminationGraceSeconds" : 30
      }
  jobs/@KEY@/.slipway/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  jobs/@KEY@/.slipway/submit.1.answer:
    mode: "644"
    text: |
      @JOB_ID@
      exit=0
  jobs/@KEY@/logs/:
    mode: "700"
    text: ""
  secrets/@KEY@/:
    mode: "700"
    text: ""
  secrets/@KEY@/env:
    mode: "600"
    text: "WORD=kept\0"
