"""Submits waiting jobs with submitit and watches them: the operator benchmark's comparison.

Prints jobs a second, and how many commands it ran to watch them for the given seconds.
"""

import subprocess
import sys
import tempfile
import time

import submitit

count, seconds = int(sys.argv[1]), int(sys.argv[2])
executor = submitit.SlurmExecutor(tempfile.mkdtemp(dir="."))
executor.update_parameters(job_name="baseline", additional_parameters={"begin": "now+7200"})

began = time.monotonic()
jobs = [executor.submit(abs, -1) for _ in range(count)]
rate = count / (time.monotonic() - began)

commands = []
sys.addaudithook(lambda event, _: commands.append(event) if event == "subprocess.Popen" else None)
deadline = time.monotonic() + seconds
while time.monotonic() < deadline and not any(job.done() for job in jobs):
    time.sleep(1)
print(rate, len(commands))
subprocess.run(["scancel", "--name=baseline"], check=True)
