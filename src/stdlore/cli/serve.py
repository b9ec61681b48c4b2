"""`serve`."""

import functools
import gc
from typing import Annotated

import typer

from stdlore.errors import UsageError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8750

Http = Annotated[bool, typer.Option("--http", help="Serve Streamable HTTP at /mcp, in place of stdio.")]
Host = Annotated[str | None, typer.Option(help=f"Default: {DEFAULT_HOST}. Beyond loopback, set STDLORE_HTTP_TOKEN.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help=f"Default: {DEFAULT_PORT}. 0 takes a free one.")]


def serve(
    http: Http = False,
    host: Host = None,
    port: Port = None,
    source: Annotated[str | None, typer.Option(help="The source for calls that name none.")] = None,
    allow_indexing: Annotated[bool, typer.Option("--allow-indexing", help="Let agents add and remove sites.")] = False,
) -> None:
    """Run the MCP server."""
    if not http and (host, port) != (None, None):
        raise UsageError("--host and --port are for HTTP.", "Add --http.")
    gc.disable()
    from stdlore.server.app import Options

    if http:
        from stdlore.server.http import serve_http

        run = functools.partial(serve_http, host=host or DEFAULT_HOST, port=DEFAULT_PORT if port is None else port)
    else:
        from stdlore.server.stdio import serve_stdio as run
    gc.freeze()  # What the imports made lives as long as the server, so no collection need look at it.
    gc.set_threshold(10_000)
    gc.enable()
    run(Options(source, allow_indexing))
