"""Results kept across restarts, one small file each. Every failure is a miss, so they may be deleted at any time.

A shared SQLite file would be slower, or in WAL mode be mapped into memory, where truncating it kills the process.
"""

import contextlib
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from stdlore import settings
from stdlore.results import R
from stdlore.store.docset import Docset

SLOTS = 4096
MAX_RESULT_BYTES = 12_000
_SEAL_BYTES = 16


class ResultCache:
    """A key picks one of `SLOTS` files and replaces what was there, which caps the size with no bookkeeping.

    Keys are digests and are not stored. A file starts with a seal over its key and its value, which tells a hit
    from another key's result, a torn write or damage.
    """

    def __init__(self) -> None:
        self.folder = settings.cache_dir() / "results"
        self.counters = Counter(hits=0, misses=0, errors=0)

    def fetch(self, kind: type[R], arguments: tuple, docsets: Iterable[Docset], compute: Callable[[], R]) -> R:
        """The stored result for these resolved arguments and these very builds, else `compute()`."""
        fingerprint = (settings.program_id(), kind.__name__, arguments, [docset.build_id for docset in docsets])
        key = _digest(ascii(fingerprint).encode())
        slot = self.folder / f"{int.from_bytes(key) % SLOTS:03x}"
        with contextlib.suppress(OSError, ValueError):
            stored = slot.read_bytes()
            seal, value = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
            if seal == _digest(key + value):
                result = kind.model_validate_json(value)
                self.counters["hits"] += 1
                return result
        self.counters["misses"] += 1
        result = compute()
        value = result.model_dump_json(exclude_none=True).encode()
        if len(value) <= MAX_RESULT_BYTES:
            self._store(slot, _digest(key + value) + value)
        return result

    def _store(self, slot: Path, content: bytes) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            slot.write_bytes(content)
        except OSError:
            self.counters["errors"] += 1


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_SEAL_BYTES).digest()
