"""A webhook on loopback, which notes what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Webhook(ThreadingHTTPServer):
    """Gives each of `answers` in turn, as (status, body), and from then on books."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _WebhookHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/book"
        self.answers, self.received = [], []
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that was killed, or has given up, does not wait for its answer."""


class _WebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        commit = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.headers["Idempotency-Key"], commit))
        self.server.answering.wait()
        booked = 200, {"result": {"reference": "B7", "note": f"We will ring {commit['values'].get('phone')}"}}
        status, body = self.server.answers.pop(0) if self.server.answers else booked
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
