import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Webhook(ThreadingHTTPServer):
    """Gives its `answers` in turn, each (status, body, seconds to wait), and the last for ever after."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/book"
        self.answers = [(200, {"result": {"reference": "K7"}}, 0)]
        self.requests = []

    def handle_error(self, request, address):
        """A client that has given up waiting is what some tests are about."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers["Idempotency-Key"], body))
        status, answer, wait = self.server.answers[
            min(len(self.server.requests), len(self.server.answers)) - 1
        ]
        time.sleep(wait)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def webhook():
    with Webhook() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["learnt", "tuned", "handcrafted"])
def strategy(request):
    return request.param
