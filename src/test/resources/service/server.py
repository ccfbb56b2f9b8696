"""A server for tests of the gateway. With the argument `port` it listens there, and else on the socket."""

import http.server
import os
import socketserver
import sys
import time


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *unused):
        pass

    def answer(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, pieces, pause):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            time.sleep(pause)
        self.wfile.write(b"0\r\n\r\n")

    def do_GET(self):
        version = os.environ.get("VERSION", "")
        if self.path == "/health":
            self.answer(b"", 503 if version == "broken" else 200)
        elif self.path == "/stream":
            self.stream([f"{version} {os.environ['SLURM_JOB_ID']}\n".encode()] * 10, 0.2)
        elif self.path == "/endless":
            self.stream(iter(lambda: b"x" * 65536, None), 0)
        elif self.path == "/die":
            os._exit(1)
        else:
            self.answer(f"{version} {os.environ['SLURM_JOB_ID']} {self.headers['Authorization']}".encode())

    def do_POST(self):
        self.answer(self.rfile.read(int(self.headers["Content-Length"])))


socketserver.TCPServer.request_queue_size = 512
if sys.argv[1:] == ["port"]:
    server = socketserver.ThreadingTCPServer(("127.0.0.1", int(os.environ["PORT"])), Handler)
else:
    server = socketserver.ThreadingUnixStreamServer(os.environ["SOCKET"], Handler)
print("listening", flush=True)
server.serve_forever()
