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
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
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
          import os, ray

          ray.init(f"{os.environ['MASTER_ADDR']}:{os.environ['MASTER_PORT']}")
          where = ray.remote(lambda: os.environ["ROLE_NAME"])
          print("the task ran on a", ray.get(where.remote()))
    - name: worker
      placement: Rest
      command: [sh, -c, 'exec ray start --block --address=$MASTER_ADDR:$MASTER_PORT --node-ip-address=$SLURMD_NODENAME --num-cpus=1 --object-store-memory=100000000']
