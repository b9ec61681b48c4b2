"""The python3 on PATH."""

import functools
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from stdlore.project.programs import programs_on
from stdlore.project.version import environment_version

_NAMES = ("python3", "python") if os.name == "nt" else ("python3",)
_PROBE = "import sys; print('%d.%d' % sys.version_info[:2]); print(sys.prefix)"


class Interpreter(NamedTuple):
    version: str
    prefix: Path


def path_interpreter(project: Path) -> Interpreter | None:
    """Read from files where they tell. It is run only when it lies outside the project, as a pyenv shim does."""
    return _find(os.environ.get("PATH", ""), project)


@functools.lru_cache(maxsize=32)
def _find(search_path: str, project: Path) -> Interpreter | None:
    for program in programs_on(search_path, _NAMES):
        usable = not _is_tool_environment(program.parent.parent)
        if usable and (found := _read(program) or _ask(program, project)):
            return found
    return None


def _is_tool_environment(prefix: Path) -> bool:
    """uvx puts stdlore's private environment first on PATH, where it says nothing about the user's Python."""
    own = prefix == Path(sys.prefix) and sys.prefix != sys.base_prefix
    return own and os.environ.get("VIRTUAL_ENV") != sys.prefix


def _read(program: Path) -> Interpreter | None:
    if version := environment_version(program.parent.parent):
        return Interpreter(version, program.parent.parent)
    real = program.resolve()
    named = re.fullmatch(r"python(3\.\d+)t?", real.name)
    return named and Interpreter(named[1], real.parent.parent)


def _ask(program: Path, project: Path) -> Interpreter | None:
    import subprocess

    if _supplied_by(project, program) or _supplied_by(project, program.resolve()):
        return None
    try:
        # The root folder holds no version file or tool settings that a shim would obey.
        command = [program, "-I", "-S", "-c", _PROBE]
        done = subprocess.run(command, cwd=program.anchor, stdin=subprocess.DEVNULL, capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return None
    answer = re.fullmatch(r"(\d+\.\d+)\s+(.+?)\s*", os.fsdecode(done.stdout))
    return answer and Interpreter(answer[1], Path(answer[2]))


def _supplied_by(project: Path, program: Path) -> bool:
    """A client may start the server in the home or root folder, and those are not projects."""
    return program.is_relative_to(project) and str(project) not in {project.anchor, os.path.expanduser("~")}  # noqa: PTH111
