"""`serve`."""

import gc
from typing import Annotated

import typer


def serve(
    source: Annotated[str | None, typer.Option(help="The source for calls that name none.")] = None,
    allow_indexing: Annotated[bool, typer.Option("--allow-indexing", help="Let agents add and remove sites.")] = False,
) -> None:
    """Run the MCP server."""
    gc.disable()
    from stdlore.server.app import Options
    from stdlore.server.stdio import serve_stdio

    gc.freeze()  # What the imports made lives as long as the server, so no collection need look at it.
    gc.set_threshold(10_000)
    gc.enable()
    serve_stdio(Options(source, allow_indexing))
