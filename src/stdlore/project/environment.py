"""The environment that a project's packages are installed in, found from files. Its interpreter is never run."""

import os
import site
from pathlib import Path
from typing import NamedTuple

from stdlore.project.files import Files
from stdlore.project.interpreter import path_interpreter
from stdlore.project.modules import Finder
from stdlore.project.version import environment_config, environment_version, find_project


class Environment(NamedTuple):
    prefix: Path
    version: str

    def finder(self) -> Finder:
        """A fresh look at the folders that packages are installed in, in the order that imports search them."""
        files = Files()
        files.stamp(self.prefix / "pyvenv.cfg")
        config = environment_config(self.prefix)
        folders = _site_folders(self.prefix, self.version) if config else []
        if not config or config.get("include-system-site-packages", "").lower() == "true":
            folders += [*_user_site_folders(self.version), *_site_folders(self._base(config), self.version)]
        # Each once, although lib64 is often a link to lib.
        return Finder([*dict.fromkeys(folder.resolve() for folder in folders if files.stamp(folder))], files)

    def standard_library(self) -> Path | None:
        folders = _library_folders(self._base(environment_config(self.prefix)), self.version)
        return next((folder for folder in folders if os.path.isfile(folder / "os.py")), None)  # noqa: PTH113

    def _base(self, config: dict[str, str]) -> Path:
        """The installation that a virtual environment was made from."""
        home = Path(config.get("home") or self.prefix)
        return home.parent if home.name == "bin" else home


def find_environment(folder: Path | None) -> Environment | None:
    """The project's own, else the activated one, else that of python3 on PATH. No folder means no local files."""
    if folder is None:
        return None
    project = find_project(folder)
    for prefix in filter(None, [project.environment, os.environ.get("VIRTUAL_ENV")]):
        if version := environment_version(Path(prefix)):
            return Environment(Path(prefix), version)
    interpreter = path_interpreter(project.folder)
    return interpreter and Environment(interpreter.prefix, interpreter.version)


def _library_folders(prefix: Path, version: str) -> list[Path]:
    names = (f"python{version}", f"python{version}t", f"pypy{version}")
    return [*(prefix / lib / name for lib in ("lib", "lib64") for name in names), prefix / "Lib"]


def _site_folders(prefix: Path, version: str) -> list[Path]:
    debian = [prefix / f"local/lib/python{version}/dist-packages", prefix / "lib/python3/dist-packages"]
    return [*(folder / "site-packages" for folder in _library_folders(prefix, version)), *debian]


def _user_site_folders(version: str) -> list[Path]:
    base = Path(site.getuserbase())
    windows = base / f"Python{version.replace('.', '')}"
    macos = Path(os.path.expanduser("~/Library/Python")) / version / "lib/python"  # noqa: PTH111
    return [folder / "site-packages" for folder in (base / f"lib/python{version}", windows, macos)]
