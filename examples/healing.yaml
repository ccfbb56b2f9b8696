# Rank 1 crashes in the first attempt and hangs in the second. Each time the tasks start again in
# the same allocation. `kubectl slurm status healing` then lists the three attempts.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata: {name: healing}
spec:
  nodes: 2
  watchdog: {silenceSeconds: 10, startSeconds: 120, pattern: "step [0-9]+"}
  nodeCheck: {command: [test, -w, /tmp]}
  restart: {when: [Error, Hung, NodeFailure], inPlace: true, spareNodes: 1}
  command:
    - sh
    - -c
    - |
      echo "step 1 of attempt $SLIPWAY_ATTEMPT"
      case $RANK.$SLIPWAY_ATTEMPT in
        1.0) exit 1 ;;
        1.1) sleep 600 ;;
      esac
