"""`package`."""

from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json, Project
from stdlore.cli.output import show


def package(
    name: Annotated[str, typer.Argument(help="The name that pip installs.")],
    version: Annotated[str | None, typer.Argument(help="Default: the latest.")] = None,
    readme: Annotated[bool, typer.Option("--readme", help="Also show the start of its README.")] = False,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Show what a package declares: summary, licence, Python versions and links."""
    show(Library().lookup_package_docs(name, version, readme, project), as_json)
