"""`build-index`: for each version, take the first source that delivers, and publish what it gives."""

import contextlib
import functools
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock, Timeout

from stdlore import indexing
from stdlore.errors import SourceError, StoreError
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
    catalog, named, stop = Catalog(), [] if versions is None else read_versions(versions), threading.Event()

    def progress(version: str, stage: str, done: int = 0, total: int | None = None) -> None:
        if stop.is_set():
            raise CancelledError
        watch(version, stage, done, total)

    with _turn(catalog, watch) as scratch, choose_sources(source, named, scratch) as (sources, wanted):
        quests = [Quest(item, sources, catalog, Orders(force, source is not None)) for item in wanted]
        steps = {quest: functools.partial(progress, quest.wanted.version) for quest in quests}
        pending = [quest for quest in quests if quest.advance(steps[quest]) or steps[quest]("")]
        machine = capacity.cores(), capacity.memory()
        with ThreadPoolExecutor(capacity.versions_at_once(len(pending), *machine)) as pool:
            shares = [capacity.cores_for_one(unstarted, *machine) for unstarted in range(len(pending), 0, -1)]
            try:
                list(pool.map(lambda quest, cores: _pursue(quest, catalog, cores, steps[quest]), pending, shares))
            finally:
                stop.set()
    outcomes = [quest.outcome() for quest in quests]
    return Build(versions=outcomes, ok=(all if named else any)(item.state != "failed" for item in outcomes))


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
    with _disk_errors(catalog), scratch_folder(catalog.folder) as folder:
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
