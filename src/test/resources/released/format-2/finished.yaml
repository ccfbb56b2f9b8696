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
    attempts:
    - endTime: "2026-12-31T03:48:39Z"
      exitCode: 0
      nodeList: "node1"
      number: 0
      reason: "Succeeded"
      startTime: "2026-12-31T03:48:38Z"
    cluster: "@NAMESPACE@"
    completionTime: "2026-12-31T03:48:39Z"
    conditions:
    - lastTransitionTime: "2026-12-31T03:48:38Z"
      message: "Slurm job @JOB_ID@."
      reason: "Accepted"
      status: "True"
      type: "Submitted"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Suspended"
    - lastTransitionTime: "2026-12-31T03:48:39Z"
      message: "The job succeeded."
      reason: "Completed"
      status: "True"
      type: "Complete"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Failed"
    - lastTransitionTime: "2026-12-31T03:48:39Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Reconciling"
    - lastTransitionTime: "2026-12-31T03:48:36Z"
      message: ""
      reason: "Succeeded"
      status: "False"
      type: "Stalled"
    coordinator: "node1:20505"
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
    startTime: "2026-12-31T03:48:38Z"
    submitTime: "2026-12-31T03:48:38Z"
    usage:
      cpuSeconds: 0
      gpuSeconds: 0
      peakMemoryBytes: 1503232
    user: "usera"
files:
  jobs/@KEY@/:
    mode: "700"
    text: ""
  jobs/@KEY@/logs/:
    mode: "755"
    text: ""
  jobs/@KEY@/logs/attempt-0/:
    mode: "755"
    text: ""
  jobs/@KEY@/logs/attempt-0/rank-0.log:
    mode: "644"
    text: |
      slipway-init: rank 0 of 1 on node1, local rank 0 of 1, cpus 0-1, gpus none, coordinator node1:20505
      began
      ended kept
  jobs/@KEY@/logs/slurm.log:
    mode: "644"
    text: ""
  jobs/@KEY@/runs:
    mode: "644"
    text: |
      job.0
  records/@KEY@/:
    mode: "700"
    text: ""
  records/@KEY@/arguments:
    mode: "600"
    text: "--job-name=@NAME@\0--output=@STATE@/records/@KEY@/slurm.log\0--open-mode=append\0--requeue\0@STATE@/records/@KEY@/batch\0"
  records/@KEY@/attempts/:
    mode: "700"
    text: ""
  records/@KEY@/attempts/job.0/:
    mode: "700"
    text: ""
  records/@KEY@/attempts/job.0/coordinator:
    mode: "600"
    text: |
      node1:20505
  records/@KEY@/attempts/job.0/ended:
    mode: "644"
    text: "cause=Succeeded\nexitCode=0\nfinal=final\nusage=1.1503232.0\ntime=1798688919\n                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                       "
  records/@KEY@/attempts/job.0/enter:
    mode: "644"
    text: "@STATE@/init/@DIGEST@/x86_64/bin/slipway-init\0--workdir\0@STATE@/jobs/@KEY@\0--env-file\0@STATE@/secrets/@KEY@/env\0"
  records/@KEY@/attempts/job.0/rank-0:
    mode: "600"
    text: |
      pid=455
      node=node1
      cpus=0-1
      gpus=
      gpuUuids=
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
      env.MASTER_PORT=20505
      env.PET_MASTER_PORT=20505
      env.JAX_COORDINATOR_ADDRESS=node1:20505
      env.OMP_NUM_THREADS=2
      env.MKL_NUM_THREADS=2
      env.OPENBLAS_NUM_THREADS=2
      state=ended
      cpuMillis=1
      peakBytes=1503232
  records/@KEY@/attempts/job.0/reserve:
    mode: "644"
    text: "                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                "
  records/@KEY@/attempts/job.0/started:
    mode: "644"
    text: |
      node=node1
      nodeList=node1
      time=1798688918
      slurmRestarts=0
      wait=0
      excluded=
      workdir=@STATE@/jobs/@KEY@
      stdout=@STATE@/records/@KEY@/slurm.log
      stderr=@STATE@/records/@KEY@/slurm.log
      output=@STATE@/jobs/@KEY@/logs/attempt-0/rank-0.log
      init=@STATE@/init/@DIGEST@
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
  records/@KEY@/slurm.log:
    mode: "644"
    text: ""
  records/@KEY@/start:
    mode: "644"
    text: |
      @JOB_ID@
  records/@KEY@/submit.1:
    mode: "644"
    text: |
      time=@CLAIM_TIME@
  records/@KEY@/submit.1.answer:
    mode: "644"
    text: |
      @JOB_ID@
      exit=0
  records/@KEY@/workdir:
    mode: "link"
    text: "@STATE@/jobs/@KEY@"
