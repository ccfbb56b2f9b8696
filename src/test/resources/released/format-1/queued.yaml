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
      :
      echo ended $WORD
      exit ${code:-0}
    env:
    - name: "WORD"
      value: "kept"
    sbatchArgs:
    - "--begin=now+3600"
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
      message: "The job is queued: its earliest start time has not come (Slurm: BeginTime)."
      reason: "BeginTime"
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
    directory: "@STATE@/jobs/@KEY@"
    expectedStartTime: "2026-12-26T08:07:01Z"
    jobId: "@JOB_ID@"
    message: "The job is queued: its earliest start time has not come (Slurm: BeginTime)."
    observedGeneration: 1
    phase: "Queued"
    reason: "BeginTime"
    restarts: 0
    slurmState: "PENDING"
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
    text: "--job-name=@NAME@\0--output=logs/slurm.log\0--open-mode=append\0--begin=now+3600\0--requeue\0@STATE@/jobs/@KEY@/.slipway/batch\0"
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
        "command" : [ "sh", "-c", "echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs\necho began\n:\necho ended $WORD\nexit ${code:-0}\n" ],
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
