"""`build-index`: for each version, take the first source that delivers, and publish what it gives."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock, Timeout

from stdlore import indexing
from stdlore.errors import SourceError, StoreError
from stdlore.history.warmup import warming_up
from stdlore.results.build import Build
from stdlore.scratch import scratch_folder
from stdlore.sources import capacity
from stdlore.sources.choice import choose_sources
from stdlore.sources.offers import Progress, Workplace, read_versions
from stdlore.sources.quest import Orders, Quest
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset

Watcher = Callable[[str, str, int, int | None], object]
"""Is told of a version, its stage, and how many steps of how many are done. The stage is "" once it has ended."""


def build_index(
    versions: str | None = None, source: str | None = None, *, force: bool = False, watch: Watcher = lambda *_: None
) -> Build:
    """`versions` and `source` are as on the command line."""
    catalog, named = Catalog(), [] if versions is None else read_versions(versions)
    with _turn(catalog, watch) as scratch, choose_sources(source, named, scratch) as (sources, wanted):
        quests = [Quest(item, sources, catalog, Orders(force, source is not None)) for item in wanted]
        if pending := [quest for quest in quests if _has_work(quest, watch)]:
            with warming_up(catalog):
                _pursue_all(pending, catalog, watch)
    outcomes = [quest.outcome() for quest in quests]
    return Build(versions=outcomes, ok=(all if named else any)(item.state != "failed" for item in outcomes))


def _has_work(quest: Quest, watch: Watcher) -> bool:
    progress = _progress(quest, watch, threading.Event())
    found = quest.advance(progress)
    progress("")
    return found


def _pursue_all(quests: list[Quest], catalog: Catalog, watch: Watcher) -> None:
    machine, stop = (capacity.cores(), capacity.memory()), threading.Event()

    def pursue(quest: Quest, unstarted: int) -> None:
        _pursue(quest, catalog, capacity.cores_for_one(unstarted, *machine), _progress(quest, watch, stop))

    with ThreadPoolExecutor(capacity.versions_at_once(len(quests), *machine)) as pool:
        try:
            list(pool.map(pursue, quests, range(len(quests), 0, -1)))
        finally:
            stop.set()  # After Ctrl-C, each thread unwinds at its next report.


def _progress(quest: Quest, watch: Watcher, stop: threading.Event) -> Progress:
    def report(stage: str, done: int = 0, total: int | None = None) -> None:
        if stop.is_set():
            raise CancelledError
        watch(quest.wanted.version, stage, done, total)

    return report


def _pursue(quest: Quest, catalog: Catalog, cores: int, progress: Progress) -> None:
    started = time.monotonic()
    while True:
        try:
            quest.note_success(_build(quest, catalog, cores, progress), time.monotonic() - started)
        except StoreError as error:  # Another source would fare no better.
            quest.note_failure(error)
        except SourceError as error:
            quest.note_failure(error)
            if quest.advance(progress):
                continue
        return progress("")


def _build(quest: Quest, catalog: Catalog, cores: int, progress: Progress) -> Docset:
    assert quest.offer is not None
    progress("starting")
    with _disk_errors(catalog), scratch_folder(catalog.folder) as folder, capacity.blaming_a_full_disk(folder):
        snapshot = quest.offer.fetch(Workplace(folder, cores, progress))
        quest.check(snapshot.provenance)
        done = itertools.count(1)
        return indexing.publish(
            snapshot, catalog, workers=cores, on_page=lambda _: progress("indexing", next(done), len(snapshot.slugs))
        )


@contextlib.contextmanager
def _turn(catalog: Catalog, watch: Watcher) -> Iterator[Path]:
    """One build at a time: a second would repeat the work of the first, in memory that the first is counting on."""
    lock = FileLock(catalog.folder / ".build.lock")
    with _disk_errors(catalog):
        catalog.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            watch("", "waiting for another build-index to end", 0, None)
            lock.acquire()
            watch("", "", 0, None)
        with contextlib.ExitStack() as held:
            held.callback(lock.release)
            catalog.prune()
            yield held.enter_context(scratch_folder(catalog.folder))


@contextlib.contextmanager
def _disk_errors(catalog: Catalog) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"The build could not use {error.filename or catalog.folder}: {error.strerror or error}.",
            "Free some disk space, check the folder's permissions, or set STDLORE_HOME to another folder.",
        ) from error
