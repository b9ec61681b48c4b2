"""A real HTTP server on loopback, for tests.

with serve({"/a": "<h1>A</h1>", "/old": redirect("/a"), "/flaky": [Reply(status=503), "fine"]}) as site:
    fetch(site.url + "/old")
    assert site.paths == ["/old", "/a"]
"""

import contextlib
import hashlib
import json
import mimetypes
import socketserver
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from email.message import Message
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import unquote, urlsplit


@dataclass
class Reply:
    """Text is sent as HTML, a dict as JSON, and an iterable of bytes piece by piece until the connection closes."""

    body: str | bytes | dict | Iterable[bytes] = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    status: int = 0
    """What the server answered."""

    def json(self):
        return json.loads(self.body)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Site(socketserver.ThreadingTCPServer):
    """`routes` maps a path to a Reply, a body, a function of the Request, or a list of those used in turn.

    Routes may be changed while it runs. Other paths are files of `folder`. Whole bodies get an ETag, and 304s.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, routes, folder, tls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = dict(routes or {})
        self.folder = Path(folder).resolve() if folder else None
        self.requests = []
        self.port = self.server_address[1]
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        self.stopped = threading.Event()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.shutdown()
            self.server_close()

    def reply_to(self, request):
        path = urlsplit(request.path).path
        route = self.routes.get(request.path, self.routes.get(path))
        if route is None:
            return self._file(path)
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        reply = route(request) if callable(route) else route
        return reply if isinstance(reply, Reply) else Reply(reply)

    def _file(self, path):
        if self.folder and ".." not in unquote(path).split("/"):
            file = self.folder / unquote(path).lstrip("/")
            if file.is_dir() and not path.endswith("/"):
                return redirect(path + "/", 301)
            file = file / "index.html" if file.is_dir() else file
            if file.is_file():
                media, packing = mimetypes.guess_type(file.name)
                media = media if media and not packing else "application/octet-stream"
                return Reply(file.read_bytes(), headers={"Content-Type": media})
        return Reply("Nothing here", 404)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # Clients hang up, and reject certificates, on purpose.
            super().handle()

    def do_GET(self):
        if self.server.stopped.is_set():
            self.close_connection = True
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        reply = _encoded(self.server.reply_to(request), request)
        request.status = reply.status
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.writelines([reply.body] if isinstance(reply.body, bytes) else reply.body)

    do_HEAD = do_POST = do_GET

    def log_message(self, format, *args):
        pass


def _encoded(reply, request):
    body, headers = reply.body, {}
    if isinstance(body, dict):
        body, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
    elif isinstance(body, str):
        body, headers = body.encode(), {"Content-Type": "text/html; charset=utf-8"}
    if not isinstance(body, bytes):
        return replace(reply, headers={"Connection": "close", **reply.headers})
    headers |= {"Content-Length": str(len(body)), "ETag": f'"{hashlib.sha1(body).hexdigest()}"', **reply.headers}
    if reply.status == 200 and request.headers["If-None-Match"] == headers["ETag"]:
        return Reply(b"", 304, {"ETag": headers["ETag"]})
    return Reply(body, reply.status, headers)


@contextlib.contextmanager
def serve(routes=None, *, folder=None, tls=None):
    """Run a `Site` for the length of a `with` block. `tls` is a server's SSLContext."""
    site = Site(routes, folder, tls)
    threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield site
    finally:
        site.stop()
