"""One progress bar for work that goes through named stages."""

import contextlib
from collections.abc import Callable, Iterator

from stdlore.cli.output import progress


@contextlib.contextmanager
def stages() -> Iterator[Callable[[str, int, int | None], None]]:
    with progress() as bars:
        task = bars.add_task("Starting", total=None)
        yield lambda stage, done, total: bars.update(task, description=stage, completed=done, total=total)
