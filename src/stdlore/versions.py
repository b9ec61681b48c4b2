"""Python version numbers, as people and models write them."""

import functools
import re

from stdlore.errors import UsageError

DEFAULT_VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14")
LATEST = "latest"

_WRITTEN = re.compile(
    r"(?:c?python|pypy|py|cp|v)?[\s@-]*(\d)(?:\.(\d{1,3})|(\d{1,2}))(?:\.(?:\d+|[x*]))?(?:(?:a|b|rc)\d+)?t?\+?(?:-\S*)?",
    re.ASCII,
)


def minor_version(text: str) -> str:
    """Turn `3.13`, `3.13.2` or `py313` into `3.13`. `latest` stays as it is."""
    written = text.strip().lower()
    if written in {LATEST, "3"}:
        return LATEST
    if written in {"3.1", "3.2"}:  # What JSON leaves of the numbers 3.10 and 3.20.
        return written + "0"
    if match := _WRITTEN.fullmatch(written):
        return f"{match[1]}.{int(match[2] or match[3])}"
    raise UsageError(f"{text[:40]!r} is not a Python version.", "Write it like 3.13, 3.13.2, py313 or latest.")


@functools.lru_cache(maxsize=1024)
def version_key(version: str) -> tuple[int, ...]:
    """Order versions by their leading numbers, so that 3.9 comes before 3.10 and 3.10.2."""
    match = re.search(r"\d{1,9}(?:\.\d{1,9})*", version)
    return tuple(map(int, match[0].split("."))) if match else ()
