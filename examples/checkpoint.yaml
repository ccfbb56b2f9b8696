# Training that needs more time than one allocation has, so it finishes only by resuming. It saves
# on USR2 and exits; Slurm runs it again, with or without Kubernetes, until it is done.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: long-training
spec:
  nodes: 2
  timeLimit: 1m
  checkpoint: {signal: USR2, beforeSeconds: 10}
  restart: {when: [TimeLimit, Preempted, NodeFailure], limit: 12}
  command:
    - bash
    - -c
    - |
      step=$(cat checkpoint 2>/dev/null || echo 0)
      echo "starting from step $step, coordinator $MASTER_ADDR:$MASTER_PORT"
      save() { if ((RANK == 0)); then echo "$step" >draft && mv draft checkpoint; fi; }
      trap 'save; echo "saved step $step"; exit 0' USR2
      while ((step < ${STEPS:-100})); do
        sleep 1
        ((++step % 5)) || save
      done
      echo "trained to step $step"
