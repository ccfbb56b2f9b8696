# A head and workers, as with Ray or Dask. The workers never end by themselves: when the head is
# done they are stopped, and the job has succeeded.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: head-and-workers
spec:
  nodes: 2
  tasksPerNode: 2
  completesWith: head
  output:
    scratch: true # write on each node, and move the logs at the end
  roles:
    - name: head
      placement: First
      command:
        - python3
        - -c
        - |
          import os, socket

          server = socket.create_server(("", int(os.environ["MASTER_PORT"])))
          workers = [server.accept()[0].makefile("rw") for _ in range(int(os.environ["WORLD_SIZE"]) - 1)]
          total = 0
          for number in range(1, 10):
              worker = workers[number % len(workers)]
              print(number, file=worker, flush=True)
              total += int(worker.readline())
          print("sum of squares:", total)
    - name: worker
      placement: Rest
      command:
        - python3
        - -uc
        - |
          import os, socket, time

          while True:
              try:
                  address = os.environ["MASTER_ADDR"], os.environ["MASTER_PORT"]
                  head = socket.create_connection(address).makefile("rw")
                  while line := head.readline():
                      print("squaring", int(line))
                      print(int(line) ** 2, file=head, flush=True)
              except ConnectionError:
                  time.sleep(0.1)
