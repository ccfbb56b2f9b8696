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
  status:
    cluster: "@NAMESPACE@"
    completionTime: "2026-12-26T07:07:02Z"
    conditions:
    - lastTransitionTime: "2026-12-26T07:07:01Z"
      message: "Slurm job @JOB_ID@."
      reason: "Accepted"
      status: "True"
      type: "Submitted"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-26T07:07:03Z"
      message: "The job succeeded."
      reason: "Completed"
      status: "True"
      type: "Complete"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-26T07:07:03Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-26T07:07:00Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Stalled"
    coordinator: "node1:20606"
    directory: "@STATE@/jobs/@KEY@"
    exitCode: 0
    jobId: "@JOB_ID@"
    message: "The job succeeded."
    nodeList: "node1"
    observedGeneration: 1
    outputPath: "@STATE@/jobs/@KEY@/logs/attempt-0/rank-0.log"
    phase: "Succeeded"
    reason: "Completed"
    restarts: 0
    slurmState: "COMPLETED"
    startTime: "2026-12-26T07:07:02Z"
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
  jobs/@KEY@/.slipway/attempts/:
    mode: "700"
    text: ""
  jobs/@KEY@/.slipway/attempts/job.0/:
    mode: "700"
    text: ""
  jobs/@KEY@/.slipway/attempts/job.0/coordinator:
    mode: "600"
    text: |
      node1:20606
  jobs/@KEY@/.slipway/attempts/job.0/ended:
    mode: "644"
    text: |
      cause=Succeeded
      cause=Succeeded
      exitCode=0
      final=final
      time=1798268822
  jobs/@KEY@/.slipway/attempts/job.0/enter:
    mode: "644"
    text: "@STATE@/init/@DIGEST@/x86_64/bin/slipway-init\0--workdir\0@STATE@/jobs/@KEY@\0--env-file\0@STATE@/secrets/@KEY@/env\0"
  jobs/@KEY@/.slipway/attempts/job.0/rank-0:
    mode: "600"
    text: |
      pid=369
      node=node1
      cpus=0-1
      gpus=
      env.RANK=0
      env.WORLD_SIZE=1
      env.LOCAL_RANK=0
      env.SLIPWAY_LOCAL_RANK=0
      env.LOCAL_WORLD_SIZE=1
      env.LOCAL_SIZE=1
      env.GROUP_RANK=0
      env.NODE_RANK=0
      env.CROSS_RANK=0
      env.PET_NODE_RANK=0
      env.GROUP_WORLD_SIZE=1
      env.CROSS_SIZE=1
      env.PET_NNODES=1
      env.MASTER_ADDR=node1
      env.PET_MASTER_ADDR=node1
      env.MASTER_PORT=20606
      env.PET_MASTER_PORT=20606
      env.JAX_COORDINATOR_ADDRESS=node1:20606
      env.OMP_NUM_THREADS=2
      env.MKL_NUM_THREADS=2
      env.OPENBLAS_NUM_THREADS=2
  jobs/@KEY@/.slipway/attempts/job.0/started:
    mode: "644"
    text: |
      node=node1
      nodeList=node1
      time=1798268822
      workdir=@STATE@/jobs/@KEY@
      stdout=@STATE@/jobs/@KEY@/logs/slurm.log
      stderr=@STATE@/jobs/@KEY@/logs/slurm.log
      output=@STATE@/jobs/@KEY@/logs/attempt-0/rank-0.log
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
  jobs/@KEY@/.slipway/start:
    mode: "644"
    text: |
      @JOB_ID@
  jobs/@KEY@/.slipway/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  jobs/@KEY@/.slipway/submit.1.answer:
    mode: "644"
    text: |
      @JOB_ID@
      exit=0
  jobs/@KEY@/.slipway/workdir:
    mode: "link"
    text: "@STATE@/jobs/@KEY@"
  jobs/@KEY@/logs/:
    mode: "700"
    text: ""
  jobs/@KEY@/logs/attempt-0/:
    mode: "755"
    text: ""
  jobs/@KEY@/logs/attempt-0/rank-0.log:
    mode: "644"
    text: |
      slipway-init: rank 0 of 1 on node1, local rank 0 of 1, cpus 0-1, gpus none, coordinator node1:20606
      began
      ended kept
  jobs/@KEY@/logs/slurm.log:
    mode: "600"
    text: ""
  jobs/@KEY@/runs:
    mode: "644"
    text: |
      job.0
