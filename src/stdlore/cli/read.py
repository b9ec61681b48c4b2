"""`lookup` and `search`."""

import sys
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json, Project, Python, Source
from stdlore.cli.output import show, show_and_exit
from stdlore.errors import UsageError

_WHOLE_TEXT = 2_000_000


def _complete(incomplete: str) -> list[str]:
    return Library().complete(incomplete)


def lookup(
    name: Annotated[
        str, typer.Argument(help="A name, page, page#anchor or docs URL. None lists pages.", autocompletion=_complete)
    ] = "",
    python: Python = None,
    source: Source = None,
    project: Project = None,
    anchor: Annotated[str | None, typer.Option(help="An id or a heading's text.")] = None,
    outline: Annotated[bool, typer.Option("--outline", help="List members or sections instead.")] = False,
    category: Annotated[str | None, typer.Option(help="List the pages of this category or section.")] = None,
    max_chars: Annotated[int | None, typer.Option(help="Default: 8000, or everything in the pager.")] = None,
    start_index: Annotated[int, typer.Option(help="Where to continue a long text.")] = 0,
    as_json: Json = False,
) -> None:
    """Read the docs of a name or a page."""
    if max_chars is None:
        max_chars = _WHOLE_TEXT if sys.stdout.isatty() and not as_json else 8000
    show(Library().get_docs(name, python, anchor, max_chars, start_index, source, outline, category, project), as_json)


def search(
    query: Annotated[list[str], typer.Argument(help="A name, a task in your own words, or an error message.")],
    python: Python = None,
    source: Source = None,
    project: Project = None,
    kind: Annotated[str, typer.Option(help="auto, page, symbol, section or example.")] = "auto",
    mode: Annotated[str, typer.Option(help="auto, bm25, vector or hybrid.")] = "auto",
    max_results: Annotated[int, typer.Option(help="From 1 to 20.")] = 5,
    max_per_page: Annotated[int, typer.Option(help="A soft cap on the hits from one page.")] = 3,
    as_json: Json = False,
) -> None:
    """Search the docs."""
    if stray := next((word for word in query[1:] if word.startswith("--") and word[2:3].isalpha()), None):
        raise UsageError(f"search has no option {stray}.", "See `stdlore search --help`, or quote the whole query.")
    found = Library().search_docs(" ".join(query), python, kind, max_results, source, mode, max_per_page, project)
    show_and_exit(found, as_json, ok=bool(found.hits))
