"""Where stdlore keeps its files. Settings are environment variables, read when they are needed."""

import functools
import os
from pathlib import Path

from stdlore import __version__


def data_dir() -> Path:
    """The folder for what cannot be made again offline: docsets, crawls, models."""
    home = os.environ.get("STDLORE_HOME")
    return Path(home).expanduser() if home else _default_dirs()[0]


def cache_dir() -> Path:
    """The folder for derived data. Deleting it is always safe."""
    return data_dir() / "cache" if os.environ.get("STDLORE_HOME") else _default_dirs()[1]


def offline() -> bool:
    return os.environ.get("STDLORE_OFFLINE", "").strip().lower() in {"1", "true", "yes", "on"}


@functools.cache
def program_id() -> str:
    """Keys what is cached to this very code, since a git pull or install changes it but not its version."""
    return f"{__version__}-{_stamp(str(Path(__file__).parent)):x}"


def _stamp(folder: str) -> int:
    with os.scandir(folder) as entries:
        files = (entry for entry in entries if entry.name != "__pycache__")
        return sum(
            _stamp(file.path) if file.is_dir() else file.stat().st_mtime_ns + file.stat().st_size for file in files
        )


@functools.cache
def _default_dirs() -> tuple[Path, Path]:
    import platformdirs

    dirs = platformdirs.PlatformDirs("stdlore", appauthor=False)
    return dirs.user_data_path, dirs.user_cache_path
