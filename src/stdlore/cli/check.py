"""The `check` command."""

from pathlib import Path
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json
from stdlore.cli.output import show
from stdlore.render import render
from stdlore.sources.capacity import cores

_Paths = Annotated[list[Path], typer.Argument(help="Files, or folders to search.", readable=False, show_default=False)]
_Range = Annotated[
    str | None, typer.Option("--python", help="3.12 or 3.10-3.14. Default: the project's requires-python.")
]
_Project = Annotated[Path | None, typer.Option("--project", help="Project folder. Default: that of the first path.")]


def check(paths: _Paths, python: _Range = None, project: _Project = None, as_json: Json = False) -> None:
    """Tell whether code will run on a range of Python versions, without running it."""
    report = Library().check_paths(paths, python=python, project=project, workers=cores())
    if as_json:
        show(report, as_json)
    else:
        print(render(report), flush=True)  # As Markdown, `__init__.py` would lose its underscores.
    raise typer.Exit(1 if report.errors else 0)
