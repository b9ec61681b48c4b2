"""`export` and `import`."""

from pathlib import Path
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json
from stdlore.cli.output import show
from stdlore.cli.stages import stages

Names = Annotated[list[str] | None, typer.Argument(help="Such as 3.13, django or django@5.2. Default: all.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Bundle = Annotated[Path, typer.Argument(help="A file that `stdlore export` wrote.")]
Force = Annotated[bool, typer.Option("--force", help="Also replace a newer docset, or another of the same name.")]


def export(names: Names = None, output: Output = Path("docsets.stdlore"), as_json: Json = False) -> None:
    """Put docsets in one file, for a teammate or a machine with no network."""
    show(Library().export_docsets(output, names or ()), as_json)


def import_(file: Bundle, force: Force = False, as_json: Json = False) -> None:
    """Check an exported file and index its docsets. Needs no network."""
    library = Library()
    with stages() as watch:
        result = library.import_docsets(file, force, watch)
        library.warm_up()
    show(result, as_json)
    raise typer.Exit(0 if result.ok else 2)
