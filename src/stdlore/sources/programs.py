"""Run git or apt so that neither it nor its children outlive this process, however this process ends."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from stdlore.errors import SourceError
from stdlore.project.programs import find_program
from stdlore.text import printable, shorten

Tick = Callable[[], object]

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_COMPLAINT = re.compile(r"^(?:fatal|error|ssh|[EW]): *(.+)", re.MULTILINE)


class NoAnswerError(SourceError):
    """The program ran out of time."""


def run(
    command: Sequence[str | Path], *, cwd: Path, env: Mapping[str, str], seconds: float, tick: Tick
) -> subprocess.CompletedProcess[str]:
    """`tick` is called while waiting, and may raise to stop the program. Failure is a `SourceError`."""
    name, deadline = Path(command[0]).stem, time.monotonic() + seconds
    with _started(command, cwd, {**env, "LC_ALL": "C"}) as process:
        while (output := _output(process)) is None:
            tick()
            if time.monotonic() > deadline:
                raise NoAnswerError(f"{name} got no answer in {seconds:.0f} seconds.")
    if process.returncode:
        raise SourceError(f"{name} failed: {complaint(output[1]) or f'exit status {process.returncode}'}.")
    return subprocess.CompletedProcess(command, 0, *output)


def complaint(errors: str) -> str:
    """The gist of what a program wrote to stderr."""
    lines = _COMPLAINT.findall(errors)[:2] or errors.strip().splitlines()[-1:]
    return shorten(printable(without_login("; ".join(line.strip().rstrip(".") for line in lines))), 300)


def without_login(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def _output(process: subprocess.Popen[str]) -> tuple[str, str] | None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        return process.communicate(timeout=0.2)
    return None


@contextlib.contextmanager
def _started(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str]) -> Iterator[subprocess.Popen[str]]:
    process = subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    with process, _tied_to_this_process(process):
        yield process


@contextlib.contextmanager
def _tied_to_this_process(process: subprocess.Popen[str]) -> Iterator[None]:
    if os.name == "nt":
        try:
            yield
        finally:
            if process.poll() is None and (taskkill := find_program("taskkill")):
                subprocess.run([taskkill, "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
        return
    # The shell's input closes when this block is left or this process dies. Without a line first, it ends the group.
    script = f"read -r _ || kill -s KILL -- -{process.pid} 2>/dev/null"
    with subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE, start_new_session=True) as guard:
        yield
        guard.communicate(b"\n")
