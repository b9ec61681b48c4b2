"""Keeps each file's bindings in the cache, so that a later lookup parses nothing. Every failure is a miss."""

import contextlib
import functools
import hashlib
import json
import sys
import zlib
from pathlib import Path

from stdlore import __version__, settings
from stdlore.packages.static.bindings import Binding
from stdlore.project.files import Files, Stamp, read_bytes, stamp_of

SLOTS = 16384
"""A file picks one of this many cache files and replaces what was there, which caps the cache with no bookkeeping."""

PROGRAM = f"{__version__} {sys.version_info[:2]} {stamp_of(Path(__file__).with_name('extraction.py'))}"
"""What else decides the bindings of a file. An install from git can change without a new version number."""


def bindings_of(module: str, file: Path, python: str, files: Files) -> Binding:
    return _load(module, file, python, files.stamp(file))


@functools.lru_cache(maxsize=512)
def _load(module: str, file: Path, python: str, stamp: Stamp) -> Binding:
    identity = ascii((module, str(file), python))
    number = int.from_bytes(hashlib.blake2b(identity.encode(), digest_size=4).digest()) % SLOTS
    slot, key = settings.cache_dir() / "modules" / f"{number:04x}", f"{identity} {stamp} {PROGRAM}"
    with contextlib.suppress(OSError, ValueError, TypeError, zlib.error):
        stored_key, row = json.loads(zlib.decompress(slot.read_bytes()))
        if stored_key == key:
            return Binding(*row)
    from stdlore.packages.static.extraction import extract

    binding = extract(module, file.name, read_bytes(file), python)
    with contextlib.suppress(OSError):
        slot.parent.mkdir(parents=True, exist_ok=True)
        slot.write_bytes(zlib.compress(json.dumps([key, binding]).encode(), 1))
    return binding
