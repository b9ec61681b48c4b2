"""`doctor`."""

from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json
from stdlore.cli.output import show_and_exit


def doctor(
    network: Annotated[bool, typer.Option("--network", help="Also try the hosts that stdlore uses.")] = False,
    as_json: Json = False,
) -> None:
    """Check this installation, and give the cure for each failure."""
    checks = Library().doctor(network)
    show_and_exit(checks, as_json, checks.ok)
