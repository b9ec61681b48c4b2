"""Printing results: highlighted and paged on a terminal, plain in a pipe."""

import json
import os
import sys
from typing import TYPE_CHECKING

import typer

from stdlore.render import render
from stdlore.results import Result

if TYPE_CHECKING:
    from rich.progress import Progress


def show(result: Result, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
    elif sys.stdout.isatty():
        _page(render(result))
    else:
        print(render(result))
    sys.stdout.flush()  # Here, typer deals with a closed pipe; at exit, Python would print a traceback.


def show_and_exit(result: Result, as_json: bool, ok: bool) -> None:
    show(result, as_json)
    raise typer.Exit(0 if ok else 1)


def progress() -> "Progress":
    """Progress bars on standard error. They draw nothing unless it is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _page(text: str) -> None:
    import pydoc

    from markdown_it import MarkdownIt
    from rich.console import Console
    from rich.markdown import Markdown

    document = Markdown("", code_theme="ansi_dark", inline_code_lexer=None, hyperlinks=False)
    # Rich's own parser would take `<name>` in the docs' prose for HTML, and drop it.
    document.parsed = MarkdownIt(options_update={"html": False, "breaks": True}).enable("table").parse(text)
    for token in (child for block in document.parsed for child in block.children or ()):
        token.type = "hardbreak" if token.type == "softbreak" else token.type
    console = Console()
    with console.capture() as capture:
        console.print(document, width=min(console.width, 110))
    if capture.get().count("\n") < console.height or os.name == "nt":  # Windows' `more` shows colours as raw codes.
        sys.stdout.write(capture.get())
    else:
        os.environ.setdefault("LESS", "-R")
        pydoc.pager(capture.get())
