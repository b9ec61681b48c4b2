"""Indexes an installed package in a process that outlives the command that first used the package."""

import contextlib
import gc
import os
import subprocess
import sys
import threading
from pathlib import Path

from stdlore import settings
from stdlore.errors import StdloreError

_DETACHED = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


def index_in_background(folder: Path) -> None:
    """With -P and another working folder, none of the project's files can be imported in place of ours."""
    home = {"STDLORE_HOME": str(settings.data_dir().absolute())} if os.environ.get("STDLORE_HOME") else {}
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, folder],
        cwd=folder.anchor,
        env=os.environ | home,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_DETACHED,
    )
    threading.Thread(target=process.wait, daemon=True).start()


def _main(folder: str) -> None:
    from stdlore.packages.docsets import finish

    if sys.platform != "win32":
        os.nice(5)
    gc.set_threshold(100_000)
    with contextlib.suppress(StdloreError):  # The search that needs this docset tries again, and reports it.
        finish(Path(folder))


if __name__ == "__main__":
    _main(sys.argv[1])
