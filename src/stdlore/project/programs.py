"""Finds programs on PATH. `shutil.which` would also take one from the working folder, on Windows by default."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

_SUFFIX = ".exe" if os.name == "nt" else ""


def find_program(name: str) -> Path | None:
    return next(programs_on(os.environ.get("PATH", os.defpath), [name]), None)


def programs_on(search_path: str, names: Sequence[str]) -> Iterator[Path]:
    folders = (Path(entry) for entry in search_path.split(os.pathsep))
    programs = (folder / f"{name}{_SUFFIX}" for folder in folders if folder.is_absolute() for name in names)
    return (program for program in programs if os.access(program, os.X_OK) and not os.path.isdir(program))  # noqa: PTH112
