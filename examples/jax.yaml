# JAX over two nodes: initialize() needs no arguments.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: jax
spec:
  nodes: 2
  tasksPerNode: 1
  exclude: node[3-4] # their own names map to loopback, which JAX's CPU collectives cannot work round
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
  command:
    - python
    - -c
    - |
      import jax
      from jax.experimental import multihost_utils

      jax.distributed.initialize()
      values = multihost_utils.process_allgather(jax.numpy.array(jax.process_index() + 1))
      print(f"process {jax.process_index()} of {jax.process_count()}: sum {values.sum()}")
