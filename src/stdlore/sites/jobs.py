"""The files through which a crawl and other processes know of each other. A source has one crawl at a time."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from stdlore import settings
from stdlore.errors import StoreError, UsageError
from stdlore.results.sites import Crawl
from stdlore.sources.plan import Mode, Plan
from stdlore.store.catalog import check_source_name
from stdlore.store.fetches import delete_store

_SHOWN = 6


class Record(BaseModel):
    """A source's latest crawl."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    plan: Plan
    mode: Mode
    crawl: Crawl


class BusyError(UsageError):
    """Another process is crawling the source."""


class JobFiles:
    def __init__(self, name: str) -> None:
        self.name = check_source_name(name)
        self._record, self._lock, self._stop = (_folder() / f"{name}@job.{kind}" for kind in ("json", "lock", "stop"))

    def store(self, location: str) -> Path:
        return _folder() / f"{self.name}@{hashlib.sha256(os.fsencode(location)).hexdigest()[:16]}.sqlite"

    @contextlib.contextmanager
    def claimed(self, patience: float = 1) -> Iterator[None]:
        """The lock ends with its process, however that dies. `patience` outlasts another process's look at it."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._lock, timeout=patience)
        try:
            lock.acquire()
        except Timeout:
            cure = f"Wait for it, or stop it with `stdlore remove {self.name}`."
            raise BusyError(f"{self.name} is being crawled by another process.", cure) from None
        except OSError as error:
            cure = "Set STDLORE_HOME to a folder that you can write to."
            raise StoreError(f"{_folder()} cannot be written to: {error.strerror}.", cure) from error
        try:
            yield
        finally:
            lock.release()

    def read(self) -> Record | None:
        """A crawl that is recorded as running, and holds no lock, was killed."""
        record = self._read()
        if record and record.crawl.state == "running":
            with contextlib.suppress(BusyError, StoreError), self.claimed(patience=0.05):
                record = self._read()  # It may have finished meanwhile.
                if record and record.crawl.state == "running":
                    note = f"`stdlore refresh {self.name}` resumes it."
                    crawl = record.crawl.model_copy(update={"state": "interrupted", "note": note})
                    return record.model_copy(update={"crawl": crawl})
        return record

    def write(self, record: Record) -> None:
        draft = self._record.with_suffix(".draft")
        for _ in range(20):
            with contextlib.suppress(OSError):  # Windows refuses while a reader has the file open.
                draft.write_text(record.model_dump_json(), encoding="utf-8")
                draft.replace(self._record)
                return

    def forget(self) -> None:
        self._record.unlink(missing_ok=True)

    def keep_stores(self, locations: Iterable[str]) -> None:
        """Delete the source's other fetch stores."""
        for path in set(_folder().glob(f"{self.name}@*.sqlite")) - set(map(self.store, locations)):
            delete_store(path)

    def ask_to_stop(self) -> None:
        self._stop.touch()

    def must_stop(self) -> bool:
        return self._stop.exists()

    def allow_to_run(self) -> None:
        self._stop.unlink(missing_ok=True)

    def _read(self) -> Record | None:
        with contextlib.suppress(OSError, ValueError):
            return Record.model_validate_json(self._record.read_bytes())
        return None


def record_of(name: str) -> Record | None:
    """For any text, which need not be fit to name a source."""
    with contextlib.suppress(UsageError):
        return JobFiles(name).read()
    return None


def crawls() -> list[Crawl]:
    records = (record_of(path.name.partition("@")[0]) for path in sorted(_folder().glob("*@job.json")))
    return [record.crawl for record in records if record]


def noteworthy() -> list[Crawl]:
    """The crawls that `status` shows: unfinished ones first, then those that left warnings."""
    shown = (crawl for crawl in crawls() if crawl.state != "done" or crawl.warnings)
    first = sorted(shown, key=lambda crawl: (crawl.state != "running", crawl.state == "done"))[:_SHOWN]
    brief = dict.fromkeys(("changes", "failures", "skipped_because"))
    return [crawl.model_copy(update=brief | {"warnings": crawl.warnings and crawl.warnings[:3]}) for crawl in first]


def crawl_note(name: str) -> str | None:
    """Why a source has no docset, or only part of one."""
    record = record_of(name)
    if record is None or record.crawl.state == "done":
        return None
    crawl = record.crawl
    if crawl.state == "running":
        return f"{name} is still being crawled: {crawl.indexed} pages so far, {crawl.pending} to go."
    return f"The crawl of {name} is unfinished. {crawl.error or crawl.note}"


def _folder() -> Path:
    return settings.data_dir() / "crawls"
