"""The seam between the build and the places that the Python manual can come from."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from stdlore.errors import SourceError, UsageError
from stdlore.model import Snapshot
from stdlore.versions import minor_version, version_key

RELEASE = r"3\.\d{1,3}\.\d{1,3}(?:(?:a|b|rc)\d{1,2})?\+?"

T = TypeVar("T")


class Progress(Protocol):
    """Is told of each step, and raises to stop the work."""

    def __call__(self, stage: str, done: int = 0, total: int | None = None, /) -> None: ...


class Wanted(NamedTuple):
    version: str
    release: str = ""
    """An exact release, when only that one will do."""

    def __str__(self) -> str:
        return self.release or self.version

    def choose_from(self, releases: list[str]) -> list[str]:
        """The releases that would do, newest first. A pre-release must be asked for by name."""
        pattern = re.escape(self.release) or rf"{re.escape(self.version)}\.\d+"
        return sorted({found for found in releases if re.fullmatch(pattern, found)}, key=release_key, reverse=True)


def read_versions(text: str) -> list[Wanted]:
    """`3.10,3.13.2`, with spaces for commas if need be, and `3.10-3.14` for a run of versions."""
    wanted = list(dict.fromkeys(item for word in text.replace(",", " ").split() for item in _read_word(word)))
    if not wanted or len({item.version for item in wanted}) < len(wanted):
        raise UsageError("--versions must name each version once.", "Write it like 3.12,3.13.")
    return sorted(wanted, key=lambda item: version_key(item.version))


def _read_word(word: str) -> list[Wanted]:
    if run := re.fullmatch(r"3\.(\d\d?)(?:-|\.\.)3\.(\d\d?)", word):
        first, last = sorted(map(int, run.groups()))
        return [Wanted(f"3.{minor}") for minor in range(first, last + 1)]
    if not (version := minor_version(word)).startswith("3."):
        raise UsageError(f"There are no docs to build for {word[:40]!r}.", "Name a version of Python 3, like 3.13.")
    exact = re.search(RELEASE, word)
    return [Wanted(version, exact[0] if exact else "")]


@dataclass(frozen=True, slots=True)
class Workplace:
    folder: Path
    """Empty, and deleted once the snapshot has been published."""
    cores: int
    progress: Progress


class Offer(NamedTuple):
    """A release that a source has, known without fetching it."""

    release: str
    fetch: Callable[[Workplace], Snapshot]


class Source(Protocol):
    origin: str

    def offer(self, wanted: Wanted, progress: Progress) -> Offer:
        """The best release that the source has, or a `SourceError` that says why there is none."""
        ...


class Once(Generic[T]):
    """Remembers an answer or a failure, so that a host that is down is waited for only once."""

    def __init__(self, ask: Callable[[Progress], T]) -> None:
        self._ask = ask
        self._outcome: list[T | SourceError] = []
        self._lock = threading.Lock()

    def __call__(self, progress: Progress) -> T:
        with self._lock:
            if not self._outcome:
                try:
                    self._outcome.append(self._ask(progress))
                except SourceError as error:
                    self._outcome.append(error)
            outcome = self._outcome[0]
        if isinstance(outcome, SourceError):
            raise outcome
        return outcome

    def fail(self, error: SourceError) -> None:
        self._outcome = [error]


def release_key(release: str) -> tuple[object, ...]:
    """3.15.0a2 < 3.15.0rc1 < 3.15.0 < 3.15.0+, which is a checkout made after that release."""
    early = re.search(r"(a|b|rc)(\d+)", release)
    return version_key(release), (early[1], int(early[2])) if early else ("z", 0), release.endswith("+")
