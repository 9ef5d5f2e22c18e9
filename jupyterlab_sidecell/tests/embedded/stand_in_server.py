"""A stand-in for llama-server. It runs no model, and says so in its one answer.

A word in the model file makes it misbehave: `unloadable`, `slow` or `stubborn`. So does one in a
request: `crash`, `break` or `endless`. It tells of each run in `<model file>.runs`.
"""

import argparse
import json
import os
import signal
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ANSWER = "This is the stand-in for llama-server."

parser = argparse.ArgumentParser()
parser.add_argument("--version", action="version", version="stand-in")
for name in ("model", "alias", "ctx-size", "host", "port", "api-key-file"):
    parser.add_argument(f"--{name}", required=True)
options = parser.parse_args()
key = Path(options.api_key_file).read_text()
model = Path(options.model).read_bytes()


def die(message):
    print(f"{message} (key {key})", flush=True)
    os._exit(3)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.begin(503 if b"slow" in model else 200)
        self.send("")

    def do_POST(self):
        word = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("word")
        if self.headers["Authorization"] != f"Bearer {key}":
            self.begin(401)
            self.send("")
            return
        if word == "crash":
            die("GGML_ASSERT failed")
        self.begin(200)
        choice = {"index": 0, "delta": {"content": ANSWER}, "finish_reason": "stop"}
        self.send(f"data: {json.dumps({'choices': [choice]})}\n\n")
        if word == "break":
            die("GGML_ASSERT failed")
        if word == "endless":
            threading.Event().wait()
        self.send("data: [DONE]\n\n")
        self.send("")

    def begin(self, status):
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def send(self, text):
        self.wfile.write(f"{len(text):x}\r\n{text}\r\n".encode())


if b"unloadable" in model:
    print("loading the model")
    die("error loading model: unknown model architecture")
if b"stubborn" in model:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
server = ThreadingHTTPServer((options.host, int(options.port)), Handler)
run = {"key": key, "argv": sys.argv, "env": dict(os.environ), "address": server.server_address}
with Path(f"{options.model}.runs").open("a") as runs:
    print(json.dumps(run), file=runs)
server.serve_forever()
