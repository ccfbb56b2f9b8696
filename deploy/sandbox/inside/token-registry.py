"""registry:5002 serves the open registry's images as the large public registries do: only with a token,
which a service under another host name gives for a password."""

import base64
import http.client
import http.server
import ssl

PASSWORD = r"""a b\c "$d" 'e' #f"""
LOGINS = ["Basic " + base64.b64encode(f"{user}:{PASSWORD}".encode()).decode() for user in ("$oauthtoken", "ci-bot")]
CHALLENGE = 'Bearer realm="https://login:5002/token",service="sandbox"'


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        given = self.headers["Authorization"]
        if self.path.startswith("/token") and given in LOGINS:
            self.answer(200, [("Content-Type", "application/json")], b'{"token": "granted"}')
        elif given != "Bearer granted":
            self.answer(401, [("WWW-Authenticate", CHALLENGE)], b"")
        else:
            registry = http.client.HTTPSConnection("registry", 5000)
            registry.request("GET", self.path, headers={"Accept": ",".join(self.headers.get_all("Accept", []))})
            reply = registry.getresponse()
            kept = [header for header in reply.getheaders() if header[0] in ("Content-Type", "Docker-Content-Digest")]
            self.answer(reply.status, kept, reply.read())

    do_HEAD = do_GET

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)


tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain("/run/site/pki/server.crt", "/run/site/pki/server.key")
server = http.server.ThreadingHTTPServer(("", 5002), Handler)
server.socket = tls.wrap_socket(server.socket, server_side=True)
server.serve_forever()
