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
      :
      echo ended $WORD
      exit ${code:-0}
    env:
    - name: "WORD"
      value: "kept"
  status:
    cluster: "@NAMESPACE@"
    conditions:
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Throttled"
      status: "False"
      type: "Submitted"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Complete"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: "The login submits no faster than submitsPerMinute allows, 8."
      reason: "Throttled"
      status: "True"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Pending"
      status: "False"
      type: "Stalled"
    - lastTransitionTime: "2026-12-31T03:48:42Z"
      message: ""
      reason: "Connected"
      status: "True"
      type: "Reachable"
    directory: "@STATE@/jobs/@KEY@"
    message: "The login submits no faster than submitsPerMinute allows, 8."
    observedGeneration: 1
    phase: "Pending"
    reason: "Throttled"
    user: "usera"
files:
  jobs/@KEY@/:
    mode: "700"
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
        "command" : [ "sh", "-c", "echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs\necho began\n:\necho ended $WORD\nexit ${code:-0}\n" ],
        "terminationGraceSeconds" : 30
      }
  records/@KEY@/owner:
    mode: "600"
    text: |
      installation=@INSTALLATION@
      name=@NAME@
  secrets/@KEY@/:
    mode: "700"
    text: ""
  secrets/@KEY@/env:
    mode: "600"
    text: "WORD=kept\0"
