# Ray's head is the coordinator service, the first task drives, and each other node joins as a worker.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: ray
spec:
  nodes: 2
  tasksPerNode: 1
  exclude: node[3-4] # their own names map to loopback
  terminationGraceSeconds: 5
  setup: |
    export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
    export RAY_TMPDIR=/tmp/ray-$SLURM_JOB_ID-$SLIPWAY_ATTEMPT
  coordinator:
    command: [ray, start, --block, --head, --port=$(MASTER_PORT), --node-ip-address=$(MASTER_ADDR), --num-cpus=0, --object-store-memory=100000000, --include-dashboard=false, --disable-usage-stats]
  completesWith: driver
  roles:
    - name: driver
      placement: First
      command:
        - python
        - -c
        - |
          import os, time, ray

          # The head opens its port before it is ready, and then writes this file.
          while not os.path.exists(os.environ["RAY_TMPDIR"] + "/ray/ray_current_cluster"):
              time.sleep(0.5)
          ray.init("auto")
          where = ray.remote(lambda: os.environ["ROLE_NAME"])
          print("the task ran on a", ray.get(where.remote()))
    - name: worker
      placement: Rest
      command: [sh, -c, 'exec ray start --block --address=$MASTER_ADDR:$MASTER_PORT --node-ip-address=$SLURMD_NODENAME --num-cpus=1 --object-store-memory=100000000']
