"""Plain data that is slow to work out, kept in the cache folder. Every failure to read or write it is a miss."""

import contextlib
import functools
import importlib.machinery
import marshal
import os
import re
import threading
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from stdlore import settings
from stdlore.errors import SourceError
from stdlore.store.docset import Docset

MARSHAL_FORMAT = 4
_T = TypeVar("_T")
_making: dict[str, threading.RLock] = {}


def derived(name: str, key: str, make: Callable[[], _T]) -> _T:
    with _making.setdefault(name, threading.RLock()):  # The threads that wait then find it in the cache.
        value = recall(name, key)
        if value is None:
            value = make()
            remember(name, key, value)
        return value


def recall(name: str, key: str) -> Any:
    """What was remembered under that name and key, or None."""
    with contextlib.suppress(OSError):
        content = _path(name).read_bytes()
        if content == _sealed(content[4:], name, key):
            return marshal.loads(content[4:])
    return None


def remember(name: str, key: str, value: Any) -> None:
    """A name holds one value, so that of another key is replaced."""
    _save(_path(name), _sealed(marshal.dumps(value, MARSHAL_FORMAT), name, key))


def can_remember() -> bool:
    folder = settings.cache_dir()
    nearest = next((path for path in (folder, *folder.parents) if Path(path).exists()), folder)
    return Path(nearest).is_dir() and os.access(nearest, os.W_OK)


@functools.cache
def installed_stubs() -> tuple[Path, str]:
    """The folder and release of typeshed-client's stubs. Importing that package would cost more than a whole lookup."""
    spec = importlib.machinery.PathFinder.find_spec("typeshed_client")
    if not spec or not spec.origin:
        raise SourceError("The typeshed-client package is not installed.", "Install stdlore again.")
    origin = Path(spec.origin)
    return origin.parent / "typeshed", re.findall(r'__version__ = "(.+)"', origin.read_text(encoding="utf-8"))[0]


def history_key(docsets: Iterable[Docset]) -> str:
    """For what is derived from these builds together with the stubs."""
    return " ".join([installed_stubs()[1], *(docset.build_id for docset in docsets)])


def _path(name: str) -> Path:
    return settings.cache_dir() / f"{name}.bin"


def _sealed(payload: bytes, name: str, key: str) -> bytes:
    """The seal covers the program too, since other code may derive something else from the same sources."""
    return zlib.crc32(payload, zlib.crc32(f"{settings.program_id()} {name} {key}".encode())).to_bytes(4) + payload


def _save(path: Path, content: bytes) -> None:
    draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
