"""load.py NAMESPACE SERVICE: streams answers from the Service's endpoints, as Pods would, until its input ends."""

import http.client
import json
import random
import subprocess
import sys
import threading

stop = threading.Event()
endpoints = []
seen = set()
counts = {"whole": 0, "failed": 0}


def find_endpoints():
    command = f"kubectl get endpointslices -n {sys.argv[1]} -l kubernetes.io/service-name={sys.argv[2]} -o json"
    found = json.loads(subprocess.check_output(command.split()))["items"][0]
    endpoints[:] = [(one["addresses"][0], found["ports"][0]["port"]) for one in found["endpoints"]]


def follow_endpoints():
    while not stop.wait(1):
        find_endpoints()


def call():
    while not stop.is_set():
        connection = http.client.HTTPConnection(*random.choice(endpoints), timeout=120)
        try:
            connection.request("GET", "/stream")
            answer = connection.getresponse()
            lines = answer.read().decode().splitlines()
            assert answer.status == 200 and len(lines) == 10, (answer.status, lines)
            counts["whole"] += 1
            if lines[0] not in seen:
                seen.add(lines[0])
                print("answer from", lines[0], flush=True)
        except (OSError, http.client.HTTPException, AssertionError) as failure:
            counts["failed"] += 1
            print("FAILURE", repr(failure), flush=True)
            stop.wait(1)
        connection.close()


find_endpoints()
threads = [threading.Thread(target=work) for work in [follow_endpoints] + [call] * 4]
for thread in threads:
    thread.start()
sys.stdin.readline()
stop.set()
for thread in threads:
    thread.join()
print(counts)
