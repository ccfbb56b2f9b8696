# A service beside rank 0 picks a port and announces it. The first task on each node then runs one
# program and the other tasks another, and all are given the service's address.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: roles
spec:
  nodes: 2
  tasksPerNode: 3
  coordinator:
    announce: {fdVariable: CONTROLLER_FD, format: PortThenHost}
    command:
      - python3
      - -c
      - |
        import os, socket

        server = socket.create_server(("", 0))
        port = server.getsockname()[1].to_bytes(2, "little")
        os.write(int(os.environ["CONTROLLER_FD"]), port + socket.gethostname().encode() + b"\n")
        for _ in range(int(os.environ["WORLD_SIZE"])):
            with server.accept()[0] as caller:
                name = caller.makefile().readline()
                print("registered", name, end="")
                caller.sendall(f"welcome, {name}".encode())
  roles:
    - name: dpnode
      placement: FirstOnNode
      command:
        - bash
        - -c
        - exec 3<>/dev/tcp/$(MASTER_ADDR)/$(MASTER_PORT) && echo "dpnode $(ROLE_RANK)" >&3 && cat <&3
    - name: worker
      placement: Rest
      command:
        - bash
        - -c
        - exec 3<>/dev/tcp/$(MASTER_ADDR)/$(MASTER_PORT) && echo "worker $(ROLE_LOCAL_RANK) of node $(NODE_RANK)" >&3 && cat <&3
