"""Which Python a project uses, read from its files. Nothing that a project supplies is ever run."""

import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stdlore.errors import UsageError
from stdlore.project.files import read_settings
from stdlore.versions import LATEST, minor_version

ENVIRONMENT_FOLDERS = (".venv", "venv", "env", ".env", ".conda")

_MINOR = r"[0-9]\.[0-9]{1,3}(?![0-9])"


class Detection(NamedTuple):
    version: str
    source: str


class Project(NamedTuple):
    """What the nearest folder that says anything about Python says, completed by the folders above it."""

    folder: Path
    environment: Path | None = None
    detection: Detection | None = None
    requires_python: str | None = None


def project_folder(given: str | Path | None) -> Path | None:
    """The folder that was named, else the working folder if it still exists."""
    if not given:
        try:
            return Path.cwd()
        except OSError:
            return None
    folder = os.path.expanduser(given)  # noqa: PTH111 (Path raises on an unknown user and on a name too long)
    if not os.path.isdir(folder):  # noqa: PTH112
        raise UsageError(f"The project {str(given)[:200]!r} is not a folder.", "Give the project's root folder.")
    return Path(folder)


def find_project(folder: Path) -> Project:
    """Look in `folder` and above it, as far as the root of its repository."""
    folders = list(_upwards(folder.resolve()))
    requires = next(filter(None, map(_requires_python, folders)), None)
    environments = [_environment(folder) for folder in folders]
    environment = next(filter(None, environments), None)
    detection = next(filter(None, map(_pinned, folders, environments)), None) or (requires and _lower_bound(requires))
    root = folders[-1] if _has(folders[-1], ".git") else folders[0]
    return Project(root, environment, detection or None, requires)


def environment_version(environment: Path) -> str | None:
    """The version of a virtual or conda environment."""
    config = environment_config(environment)
    if found := re.match(_MINOR, config.get("version") or config.get("version_info", "")):
        return found[0]
    records = (path.name for path in environment.glob("conda-meta/python-[0-9]*.json"))
    return next((match[0] for name in records if (match := re.search(_MINOR, name))), None)


def environment_config(environment: Path) -> dict[str, str]:
    """What a virtual environment's pyvenv.cfg says."""
    lines = (line.partition("=") for line in read_settings(environment / "pyvenv.cfg").splitlines())
    return {key.strip().lower(): value.strip() for key, sign, value in lines if sign}


def _upwards(folder: Path) -> Iterator[Path]:
    home = os.path.expanduser("~")  # noqa: PTH111 (Path.home raises where there is no home)
    for candidate in (folder, *folder.parents):
        if str(candidate) == home and candidate != folder:
            return  # An environment in the home folder belongs to no project below it.
        yield candidate
        if _has(candidate, ".git"):
            return


def _environment(folder: Path) -> Path | None:
    present = (folder / name for name in ENVIRONMENT_FOLDERS if _has(folder, name))
    return next(filter(environment_version, present), None)


def _has(folder: Path, name: str) -> bool:
    """Every call that names no version comes here many times, and this raises nothing and makes no Path."""
    return os.access(os.path.join(folder, name), os.F_OK)  # noqa: PTH118


def _settings(folder: Path, name: str) -> str:
    return read_settings(folder / name) if _has(folder, name) else ""


def _pinned(folder: Path, environment: Path | None) -> Detection | None:
    if environment and (version := environment_version(environment)):
        return Detection(version, f"the virtual environment {environment.name}")
    for line in _settings(folder, ".python-version").splitlines():
        try:
            version = minor_version(line.partition("#")[0].strip().partition("/")[0])
        except UsageError:
            continue  # pyenv also takes `system` and the names of environments.
        if version != LATEST:
            return Detection(version, ".python-version")
    return None


def _requires_python(folder: Path) -> str | None:
    text = _settings(folder, "pyproject.toml")
    return _declared_range(folder, text) if "requires-python" in text else None


@functools.lru_cache(maxsize=8)
def _declared_range(folder: Path, text: str) -> str | None:
    import tomllib

    try:
        requires = tomllib.loads(text)["project"]["requires-python"]
    except (KeyError, TypeError):
        return None
    except (ValueError, RecursionError) as error:
        cure = "Fix it, or name the Python version in the call."
        raise UsageError(f"{folder / 'pyproject.toml'} is not valid TOML: {error}.", cure) from error
    return requires if isinstance(requires, str) else None


def _lower_bound(requires: str) -> Detection | None:
    # `>3.10` admits 3.10.1, so every operator that bounds from below names the lowest minor version itself.
    bounds = re.findall(r"(?:>=?|~=|(?<![!<])==|\^)\s*(\d{1,3})\.(\d{1,3})", requires)
    lowest = max(((int(major), int(minor)) for major, minor in bounds), default=None)
    return lowest and Detection(f"{lowest[0]}.{lowest[1]}", "requires-python")
