"""kernel.py HOST:PORT TOKEN: has a new kernel of Jupyter's print its job's id, over a WebSocket."""

import json
import sys
import urllib.request

import websocket

address, token = sys.argv[1:]
headers = {"Authorization": "token " + token}
kernel = json.load(urllib.request.urlopen(urllib.request.Request(f"http://{address}/api/kernels", b"{}", headers)))
channel = websocket.create_connection(f"ws://{address}/api/kernels/{kernel['id']}/channels", header=headers, timeout=120)
header = {"msg_id": "1", "msg_type": "execute_request", "session": "1", "username": "", "version": "5.3"}
content = {"code": "import os; print(os.environ['SLURM_JOB_ID'])", "silent": False}
channel.send(json.dumps({"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}))
while (message := json.loads(channel.recv()))["msg_type"] != "stream":
    pass
print(message["content"]["text"])
channel.close()
