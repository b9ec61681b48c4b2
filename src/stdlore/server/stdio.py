"""Serving one client on standard input and output."""

import anyio
from mcp.server.stdio import stdio_server

from stdlore.server.app import Options, create_server


def serve_stdio(options: Options) -> None:
    async def run() -> None:
        server = create_server(options)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    try:
        anyio.run(run)
    except* BrokenPipeError:
        pass  # The client left before its reply.
