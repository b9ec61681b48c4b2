"""Plain data that is slow to work out, kept in the cache folder. Every failure to read or write it is a miss."""

import contextlib
import marshal
import os
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from stdlore import __version__, settings

_MARSHAL_FORMAT = 4
_T = TypeVar("_T")


def derived(name: str, key: str, make: Callable[[], _T]) -> _T:
    """What `make` gives. The file `name` holds one value, so that of another `key` is replaced."""
    path = settings.cache_dir() / f"{name}.bin"
    seed = zlib.crc32(f"{__version__} {name} {key}".encode())
    with contextlib.suppress(OSError):
        content = path.read_bytes()
        if content == _sealed(content[4:], seed):
            return marshal.loads(content[4:])
    value = make()
    _save(path, _sealed(marshal.dumps(value, _MARSHAL_FORMAT), seed))  # pyright: ignore[reportArgumentType]
    return value


def _sealed(payload: bytes, seed: int) -> bytes:
    return zlib.crc32(payload, seed).to_bytes(4) + payload


def _save(path: Path, content: bytes) -> None:
    draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
