"""`stdlore setup`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json
from stdlore.cli.output import show
from stdlore.render import render

Client = Annotated[
    str, typer.Argument(help="claude-code, claude-desktop, cursor, codex, vscode, gemini, windsurf or opencode.")
]
Write = Annotated[bool, typer.Option("--write", help="Merge it into the client's file, keeping everything else.")]
File = Annotated[Path | None, typer.Option("--file", help="Another file, such as a project's. Default: the user's.")]


def setup(client: Client, write: Write = False, file: File = None, as_json: Json = False) -> None:
    """Print the configuration that makes a client use stdlore."""
    result = Library().setup(client, write, file)
    if as_json or write:
        show(result, as_json)
    else:  # Standard output holds the configuration alone, unwrapped, to be copied or piped.
        print(render(result), end="\n\n", file=sys.stderr)
        print(result.config, end="")
