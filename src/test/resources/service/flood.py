"""flood.py HOST PORT PATH COUNT: sends so many requests, reads no body, and says what came within five seconds."""

import collections
import resource
import socket
import sys
import time

host, port, path, count = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))
callers = [socket.create_connection((host, port)) for _ in range(int(count))]
for caller in callers:
    caller.sendall(f"GET {path} HTTP/1.1\r\nHost: flood\r\n\r\n".encode())
time.sleep(5)
statuses = collections.Counter()
for caller in callers:
    try:
        statuses[caller.recv(12, socket.MSG_DONTWAIT)[9:].decode()] += 1
    except BlockingIOError:
        statuses["held"] += 1
print(dict(sorted(statuses.items())), flush=True)
sys.stdin.readline()
