"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print the tool's result as JSON.")]
Python = Annotated[str | None, typer.Option("--python", help="Python version. Default: the project's.")]
Project = Annotated[Path | None, typer.Option("--project", help="Project folder. Default: this one.")]
Source = Annotated[str | None, typer.Option("--source", help="An installed package, an added site, or `all`.")]
