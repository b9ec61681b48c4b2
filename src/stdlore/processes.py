"""Starting other processes, so that no code or program in the working folder is ever run in place of ours."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from stdlore import settings

_SAFE_PATH = "PYTHONSAFEPATH"
_changing_variables = threading.Lock()


def start_detached(
    module: str, *arguments: str | Path, piped: bool = False, low_priority: bool = False
) -> subprocess.Popen[Any]:
    """Run a module of ours in a process that outlives this one. `piped` connects its input and its output."""
    home = {"STDLORE_HOME": str(settings.data_dir().absolute())} if os.environ.get("STDLORE_HOME") else {}
    stream = subprocess.PIPE if piped else subprocess.DEVNULL
    options = {"stdin": stream, "stdout": stream, "stderr": subprocess.DEVNULL}
    options |= {"cwd": Path(sys.executable).anchor, "env": os.environ | home}
    process = _detach([sys.executable, "-P", "-m", module, *arguments], options, low_priority)
    threading.Thread(target=process.wait, daemon=True).start()
    return process


def worker_context() -> SpawnContext:
    """For `multiprocessing`. Its workers end with this process, and leave Ctrl-C to it.

    They are not forked, which is unsafe beside a progress bar's thread.
    """
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        with _safe_path():
            resource_tracker.ensure_running()  # Or the first queue would start it.
    return _Context()


def exit_with_parent() -> None:
    """A worker that is forked starts with this, or it waits for ever when its parent is killed."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()


def _detach(command: list[str | Path], options: dict[str, Any], low_priority: bool) -> subprocess.Popen[Any]:
    if sys.platform != "win32":
        process = subprocess.Popen(command, start_new_session=True, **options)
        if low_priority:
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + 5)
        return process
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS if low_priority else 0
    try:
        return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
    except PermissionError:  # The client's job object forbids leaving it.
        return subprocess.Popen(command, creationflags=flags, **options)


class _Worker(SpawnProcess):
    def start(self) -> None:
        with _safe_path():
            super().start()

    def run(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        exit_with_parent()
        super().run()


class _Context(SpawnContext):
    Process = _Worker  # pyright: ignore[reportIncompatibleVariableOverride]


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """`multiprocessing` runs `python -c`, which would take `signal.py` or `random.py` from the working folder."""
    with _changing_variables:
        before = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ[_SAFE_PATH]
            else:
                os.environ[_SAFE_PATH] = before
