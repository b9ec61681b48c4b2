"""Indexes an installed package in a process that outlives the command that first used the package."""

import contextlib
import gc
import sys
from pathlib import Path

from stdlore.errors import StdloreError
from stdlore.processes import start_detached


def index_in_background(folder: Path) -> None:
    start_detached(__name__, folder, low_priority=True)


def _main(folder: str) -> None:
    from stdlore.packages.docsets import finish

    gc.set_threshold(100_000)
    with contextlib.suppress(StdloreError):  # The search that needs this docset tries again, and reports it.
        finish(Path(folder))


if __name__ == "__main__":
    _main(sys.argv[1])
