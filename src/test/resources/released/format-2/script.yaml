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
    env:
    - name: "WORD"
      value: "kept"
    script:
      inline: |
        #!/bin/sh
        echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs
        echo began
        until test -s go; do sleep 0.5; done; read code <go
        echo ended $WORD
        exit ${code:-0}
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
    directory: "@STATE@/jobs/@KEY@"
    jobId: "@JOB_ID@"
    message: "The job is running."
    nodeList: "node1"
    observedGeneration: 1
    outputPath: "@STATE@/jobs/@KEY@/slurm-@JOB_ID@.out"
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
  records/@KEY@/:
    mode: "700"
    text: ""
  records/@KEY@/arguments:
    mode: "600"
    text: "--job-name=@NAME@\0@STATE@/records/@KEY@/batch\0"
  records/@KEY@/batch:
    mode: "600"
    text: |
      #!/bin/bash
      counts_cpu=1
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
      @SCRIPT_BATCH@
  records/@KEY@/format:
    mode: "600"
    text: |
      2
  records/@KEY@/owner:
    mode: "600"
    text: |
      installation=@INSTALLATION@
      name=@NAME@
  records/@KEY@/script:
    mode: "700"
    text: |
      #!/bin/sh
      echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs
      echo began
      until test -s go; do sleep 0.5; done; read code <go
      echo ended $WORD
      exit ${code:-0}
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
