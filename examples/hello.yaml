# Four ranks on two nodes, in a container. Each calls rank 0 at the address that the init elected.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: hello
spec:
  image: registry:5000/busybox # the sandbox's registry
  nodes: 2
  tasksPerNode: 2
  command:
    - sh
    - -c
    - |
      cpus=$(awk '/Cpus_allowed_list/ {print $2}' /proc/self/status)
      echo "rank $RANK of $WORLD_SIZE on $(hostname): coordinator $MASTER_ADDR:$MASTER_PORT, CPUs $cpus"
      if [ "$RANK" = 0 ]; then
        nc -ll -p "$MASTER_PORT" -e sh -c 'read rank; echo "welcome, rank $rank"; echo "$rank" >>callers' &
        touch callers
        until [ "$(wc -l <callers)" -eq $((WORLD_SIZE - 1)) ]; do sleep 0.1; done
        echo "heard from ranks" $(sort callers)
        kill $!
      else
        until echo "$RANK" | nc "$MASTER_ADDR" "$MASTER_PORT" 2>/dev/null | grep welcome; do sleep 0.1; done
      fi
