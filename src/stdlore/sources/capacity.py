"""How much of a build this machine can take at once."""

import contextlib
import errno
import math
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from stdlore.errors import SourceError

VERSION_BYTES = 1200 * 2**20
"""Sphinx holds a version's pages in memory, however many processes share them."""
MAX_SHARDS = 6
"""Beyond this, each further process repeats more work than it takes over."""

_FULL_DISK = 16 * 2**20
_UNKNOWN_MEMORY = 4 * 2**30


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = re.fullmatch(r"(\d+) (\d+)\s*", _text("/sys/fs/cgroup/cpu.max"))
    return min(count, math.ceil(int(quota[1]) / int(quota[2]))) if quota else count


def memory() -> int:
    """Bytes that we may use: what is free, within a container's limit."""
    limits = (_text(f"/sys/fs/cgroup/{name}").strip() for name in ("memory.max", "memory/memory.limit_in_bytes"))
    return min([_free_memory(), *(int(limit) for limit in limits if limit.isdecimal())])


@contextlib.contextmanager
def blaming_a_full_disk(folder: Path) -> Iterator[None]:
    """git, apt and Sphinx each fail in their own words on a full disk, and not always in clear ones."""
    try:
        yield
    except SourceError as error:
        if shutil.disk_usage(folder).free < _FULL_DISK:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        raise


def versions_at_once(versions: int, cores: int, memory: int) -> int:
    return max(1, min(versions, cores, memory // VERSION_BYTES))


def cores_for_one(unstarted: int, cores: int, memory: int) -> int:
    """The share of a version that starts now. `unstarted` counts it, so the last to start takes up idle cores."""
    # A further process costs about an eighth of a version's memory.
    spare = max(0, memory - VERSION_BYTES) * 8 // VERSION_BYTES
    return max(1, min(cores // versions_at_once(unstarted, cores, memory), MAX_SHARDS, 1 + spare))


def _free_memory() -> int:
    if available := re.search(r"MemAvailable: +(\d+) kB", _text("/proc/meminfo")):
        return int(available[1]) * 1024
    with contextlib.suppress(AttributeError, ValueError):  # Windows has no sysconf.
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    return _UNKNOWN_MEMORY


def _text(path: str) -> str:
    with contextlib.suppress(OSError):
        return Path(path).read_text(encoding="utf-8")
    return ""
