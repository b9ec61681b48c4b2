"""Serving any number of clients over stateless Streamable HTTP."""

import contextlib
import dataclasses
import ipaddress
import os
import socket
import sys

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from stdlore.errors import UsageError
from stdlore.server.access import HEALTH_PATH, Access
from stdlore.server.app import Options, create_server
from stdlore.store.catalog import Catalog

MAX_BODY_BYTES = 4 * 2**20
_GRACE_SECONDS = 5


def serve_http(options: Options, host: str, port: int) -> None:
    access = Access.from_settings(host)
    with _listen(host.strip("[]"), port, access) as listener:
        config = uvicorn.Config(
            _create_app(options, access),
            ws="none",
            log_config=None,
            log_level="warning",
            server_header=False,
            timeout_keep_alive=75,  # Longer than a load balancer's, which would otherwise reuse a closed connection.
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        print(f"Serving MCP at {_url(listener)}", file=sys.stderr, flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _create_app(options: Options, access: Access) -> ASGIApp:
    catalog = Catalog()

    def health(_: Request) -> JSONResponse:
        """It needs no token, so it names nothing."""
        ready = options.allow_indexing or any(docset.damage is None for docset in catalog.docsets(options.source))
        return JSONResponse({"status": "ok" if ready else "empty"}, 200 if ready else 503)

    app = create_server(dataclasses.replace(options, local=False)).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=MAX_BODY_BYTES,
        # `Access` makes these checks instead, on every path and on any address.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        custom_starlette_routes=[Route(HEALTH_PATH, health)],
    )
    return access.guard(app)


def _listen(host: str, port: int, access: Access) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if not access.token and not ipaddress.ip_address(address[0]).is_loopback:
            cure = "Set STDLORE_HTTP_TOKEN to a long random secret, which clients send as a bearer token."
            raise UsageError(f"Other machines could reach {host}, so serving there needs a token.", cure)
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        errno = getattr(error, "errno", None) or 0
        cause = os.strerror(errno) if errno > 0 else "it is not an address of this machine"
        raise UsageError(f"Cannot listen on {host} port {port}: {cause}.", "Give another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply waits 40 ms for an ACK.
    return listener


def _url(listener: socket.socket) -> str:
    address, port, *_ = listener.getsockname()
    return f"http://[{address}]:{port}/mcp" if ":" in address else f"http://{address}:{port}/mcp"
