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
    cluster: "@NAMESPACE@"
    conditions:
    - lastTransitionTime: "2026-12-26T07:07:01Z"
      message: "Slurm job @JOB_ID@."
      reason: "Accepted"
      status: "True"
      type: "Submitted"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Complete"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: "The job is running."
      reason: "Running"
      status: "True"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Running"
      status: "False"
      type: "Stalled"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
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
    phase: "Running"
    reason: "Running"
    restarts: 0
    slurmState: "RUNNING"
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
    text: "--job-name=@NAME@\0@STATE@/jobs/@KEY@/.slipway/batch\0"
  jobs/@KEY@/.slipway/batch:
    mode: "600"
    text: |
      #!/bin/bash
      state=@STATE@
      key=@KEY@
      init=@STATE@/init/@DIGEST@
      setup=''
      @SCRIPT_BATCH@
  jobs/@KEY@/.slipway/format:
    mode: "600"
    text: |
      1
  jobs/@KEY@/.slipway/script:
    mode: "700"
    text: |
      #!/bin/sh
      echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs
      echo began
      until test -s go; do sleep 0.5; done; read code <go
      echo ended $WORD
      exit ${code:-0}
  jobs/@KEY@/.slipway/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  jobs/@KEY@/.slipway/submit.1.answer:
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
