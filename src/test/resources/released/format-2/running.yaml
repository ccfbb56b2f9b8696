---
object:
  apiVersion: "slipway.dev/v1alpha1"
  kind: "SlurmJob"
  metadata:
    annotations:
      slipway.dev/run-id: "@RUN_ID@"
      slipway.dev/staged: "@RUN_ID@"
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
    attempts:
    - nodeList: "node1"
      number: 0
      startTime: "2026-12-31T03:48:38Z"
    cluster: "@NAMESPACE@"
    conditions:
    - lastTransitionTime: "2026-12-31T03:48:38Z"
      message: "Slurm job @JOB_ID@."
      reason: "Accepted"
      status: "True"
      type: "Submitted"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Complete"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: "The job is running."
      reason: "Running"
      status: "True"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Stalled"
    - lastTransitionTime: "2026-12-31T03:48:38Z"
      message: ""
      reason: "Connected"
      status: "True"
      type: "Reachable"
    coordinator: "node1:20303"
    directory: "@STATE@/jobs/@KEY@"
    jobId: "@JOB_ID@"
    message: "The job is running."
    nodeList: "node1"
    observedGeneration: 1
    outputPath: "@STATE@/jobs/@KEY@/logs/attempt-0/rank-0.log"
    partition: "main"
    phase: "Running"
    reason: "Running"
    restarts: 0
    slurmState: "RUNNING"
    startTime: "2026-12-31T03:48:38Z"
    submitTime: "2026-12-31T03:48:38Z"
    timeLimit: "365-00:00:00"
    user: "usera"
files:
  jobs/@KEY@/:
    mode: "700"
    text: ""
  jobs/@KEY@/logs/:
    mode: "755"
    text: ""
  records/@KEY@/:
    mode: "700"
    text: ""
  records/@KEY@/arguments:
    mode: "600"
    text: "--job-name=@NAME@\0--output=@STATE@/records/@KEY@/slurm.log\0--open-mode=append\0--requeue\0@STATE@/records/@KEY@/batch\0"
  records/@KEY@/batch:
    mode: "600"
    text: |
      #!/bin/bash
      find_variables() {
        return 0
      }
      state=@STATE@
      key=@KEY@
      init=@STATE@/init/@DIGEST@
      slurm_cluster=''
      passing_errors=('socket timed out' 'zero bytes were transmitted' 'send failure' 'receive failure' 'shutdown failure' 'unexpected message received' 'connection reset' 'broken pipe' 'transport endpoint' 'missing socket' 'connect failure' 'connection refused' 'communication connection failure' 'temporarily unavailable' 'standby mode' 'authentication error' 'munge encode failed' 'configuration source' 'rate limit')
      site_setup=''
      setup=''
      lost_setup=''
      working_dir=''
      image=''
      mount_sources=()
      mount_targets=()
      mount_modes=()
      srun_args=()
      first_log=rank-0.log
      checkpoint_signal=''
      restart_policy=(restartWhen= restartLimit=0 neverOnExitCodes= inPlace= spareNodes=0 excludeSuspects=)
      in_place=''
      node_count=''
      task_count=''
      own_exclusion=''
      node_check=()
      node_check_seconds=''
      @COMMAND_BATCH@
  records/@KEY@/format:
    mode: "600"
    text: |
      2
  records/@KEY@/launch.json:
    mode: "600"
    text: |
      {
        "command" : [ "sh", "-c", "echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs\necho began\nuntil test -s go; do sleep 0.5; done; read code <go\necho ended $WORD\nexit ${code:-0}\n" ],
        "terminationGraceSeconds" : 30
      }
  records/@KEY@/owner:
    mode: "600"
    text: |
      installation=@INSTALLATION@
      name=@NAME@
  records/@KEY@/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  records/@KEY@/submit.1.answer:
    mode: "644"
    text: |
      @JOB_ID@
      exit=0
  secrets/@KEY@/:
    mode: "700"
    text: ""
  secrets/@KEY@/env:
    mode: "600"
    text: "WORD=kept\0"
