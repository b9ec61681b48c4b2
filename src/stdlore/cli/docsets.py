"""`list`, `remove`, `reindex` and `validate-corpus`."""

from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json
from stdlore.cli.output import progress, show, show_and_exit

_NAME = "A Python version (3.12), a source (django) or one version of it (django@5.2)."
Name = Annotated[str | None, typer.Argument(help=f"{_NAME} Default: all.")]


def list_docsets(as_json: Json = False) -> None:
    """List the docsets."""
    show(Library().list_docsets(), as_json)


def remove(name: Annotated[str, typer.Argument(help=_NAME)], as_json: Json = False) -> None:
    """Delete a docset."""
    show(Library().remove(name), as_json)


def reindex(name: Name = None, as_json: Json = False) -> None:
    """Index docsets again from the pages that they keep. Needs no network."""
    library = Library()
    with progress() as bars:
        bars.add_task("Indexing", total=None)
        checks = library.reindex(name)
        library.warm_up()
    show(checks, as_json)
    raise typer.Exit(0 if checks.ok else 2)


def validate_corpus(name: Name = None, as_json: Json = False) -> None:
    """Check that docsets are whole, and that every inventory name resolves."""
    checks = Library().validate(name)
    show_and_exit(checks, as_json, checks.ok)
