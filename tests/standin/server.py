"""The stand-in over HTTP, on loopback, with a log of requests and a way to make them fail."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.standin.model import RefusalError, require
from tests.standin.session import Session


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.session = Session()
        self.log, self.misuses = [], []
        self.fault = lambda method, path: None
        """Returns "hang", "drop", a status or None for each request."""
        self.takes_effect = False
        """Whether a request that fails is carried out first."""
        self.failed = threading.Event()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        address = urlsplit(self.path)
        path = unquote(address.path).removeprefix("/v1").strip("/")
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.log.append((self.command, path))
        fault = self.server.fault(self.command, path)
        query = dict(parse_qsl(address.query))
        if fault and self.server.takes_effect:
            self.server.session.answer(self.command, path, query, json.loads(raw or "null"))
        if fault:
            self.server.failed.set()
        if fault == "hang":
            self.server.closing.wait(30)
        if fault in ("hang", "drop"):
            return
        if fault == 503:
            self.reply(503, "Jersey is not ready yet!")
            return
        try:
            if fault:
                raise RefusalError(fault, "error-handling:errors:0", "Uncaught exception")
            require(not raw or "json" in self.headers["Content-Type"], "a body that is not JSON")
            body = json.loads(raw, parse_constant=_no_constants) if raw else None
            self.reply(*self.server.session.answer(self.command, path, query, body))
        except RefusalError as refusal:
            error = {
                "status": refusal.status,
                "type": f"urn:cytoscape:ci:cyrest-core:v1:{refusal.kind}",
                "message": str(refusal),
                "link": "file:/home/someone/CytoscapeConfiguration/3/framework-cytoscape.log",
            }
            self.reply(refusal.status, {"data": {}, "errors": [error]})
        except Exception as misuse:
            self.server.misuses.append(f"{self.command} {path}: {misuse!r}")
            self.reply(400, repr(misuse))

    do_GET = do_POST = do_PUT = do_DELETE = handle_any  # noqa: N815

    def reply(self, status, content):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        payload = b"" if content is None else text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


def _no_constants(name):
    raise RefusalError(500, "networks:tables:errors:5", f"Non-standard token {name}")
