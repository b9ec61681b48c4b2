"""`compare` and `whatsnew`."""

from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json, Project, Source
from stdlore.cli.output import show

_KINDS = "new_module, new_feature, deprecation, removal, performance, syntax or other."


def compare(
    name: Annotated[str, typer.Argument(help="A name, such as shutil.rmtree or pathlib.")],
    v1: Annotated[str | None, typer.Argument(help="Leave both versions out for the whole history.")] = None,
    v2: Annotated[str | None, typer.Argument(help="Default: the newest docset.")] = None,
    source: Source = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Show what happened to a name between two versions, or in all of them."""
    show(Library().compare_versions(name, v1, v2, source=source, project=project), as_json)


def whatsnew(
    version: Annotated[str, typer.Argument(help="Such as 3.13.")],
    kind: Annotated[str | None, typer.Option(help=_KINDS)] = None,
    module: Annotated[str | None, typer.Option(help="Only what concerns this module.")] = None,
    start_index: Annotated[int, typer.Option(help="The first section to show, counting from 0.")] = 0,
    max_sections: Annotated[int, typer.Option(help="The most sections to show.")] = 20,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Read a version's What's New, by kind and by module."""
    show(Library().whatsnew_for_version(version, kind, start_index, max_sections, module, project=project), as_json)
