"""`stdlore build-index`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from stdlore.api import Library
from stdlore.cli import output
from stdlore.cli.options import Json
from stdlore.errors import SourceError

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

Versions = Annotated[
    str | None,
    typer.Option(
        "--versions", help="Such as 3.12,3.13. An exact 3.13.2 may replace a newer release. Default: 3.10-3.14."
    ),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="git|archive|system|PATH",
        help="PATH is a CPython checkout, an HTML folder, or a zip or tar of one. Default: each of the others in turn.",
    ),
]
Force = Annotated[
    bool, typer.Option("--force", help="Rebuild what is current. With --from, also take an older release.")
]


def build_index(versions: Versions = None, source: From = None, force: Force = False, as_json: Json = False) -> None:
    """Fetch the Python manual and index it, one docset for each version."""
    with output.progress() as bars:
        result = Library().build_index(versions, source, force, _Bars(bars).update)
    output.show(result, as_json)
    if not result.ok:
        failed = ", ".join(item.version for item in result.versions if item.state == "failed")
        raise SourceError(f"The docs of Python {failed} were not built.", "The report gives the causes.")


class _Bars:
    """A bar for each version at work. Without a terminal, a line as each of its stages begins."""

    def __init__(self, bars: "Progress") -> None:
        self._bars = bars
        self._shown: dict[str, tuple[str, TaskID]] = {}

    def update(self, version: str, stage: str, done: int, total: int | None) -> None:
        shown, task = self._shown.get(version, ("", None))
        if stage == shown and task is not None:
            self._bars.update(task, completed=done, total=total)
            return
        if task is not None:
            self._bars.remove_task(self._shown.pop(version)[1])
        if stage:
            label = f"{version} {stage}".strip()
            self._shown[version] = stage, self._bars.add_task(label, completed=done, total=total)
            if self._bars.disable:
                sys.stderr.write(f"{label}\n")
