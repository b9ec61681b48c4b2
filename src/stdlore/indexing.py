"""From a snapshot to a published docset: read, write, validate, publish."""

import contextlib
import functools
import gc
import sqlite3
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from pathlib import Path

from stdlore import readers
from stdlore.errors import SourceError, StoreError
from stdlore.model import Page, Snapshot, label_of
from stdlore.processes import worker_context
from stdlore.scratch import scratch_folder
from stdlore.store import validation
from stdlore.store.catalog import Catalog, Shelved, check_source_name
from stdlore.store.docset import Docset
from stdlore.store.writer import Packed, pack, write_docset

_BATCH_CHARS = 400_000


def publish(
    snapshot: Snapshot,
    catalog: Catalog | None = None,
    *,
    workers: int = 1,
    on_page: Callable[[str], object] | None = None,
    built_at: str = "",
) -> Docset:
    """Build a docset and put it in use. Until it is whole and valid, the earlier one goes on answering."""
    catalog, provenance = catalog or Catalog(), snapshot.provenance
    label = label_of(check_source_name(provenance.source), provenance.version)
    try:
        with scratch_folder(catalog.folder) as scratch, contextlib.closing(_packed(snapshot, workers)) as pages:
            file = scratch / "docset.sqlite"
            write_docset(file, provenance, _reported(pages, on_page), snapshot.listings, built_at)
            _validate(file, label)
            return _complete_one(catalog, snapshot) or catalog.publish(file, provenance.source, provenance.version)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        cure = "Free some disk space, or set STDLORE_HOME to a folder that you can write to."
        raise StoreError(f"{label} could not be written to {catalog.folder}: {cause}.", cure) from error
    except BrokenExecutor as error:
        raise StoreError(f"A process that was indexing {label} died.", "Check free memory and try again.") from error


def reindex(catalog: Catalog, item: Shelved, *, workers: int = 1) -> Docset:
    """Build a docset again from the pages that it keeps. This also upgrades an older format."""
    with contextlib.closing(Docset(catalog.folder / item.file)) as old:
        new = publish(old.snapshot(), catalog, workers=workers, built_at=old.built_at)
    catalog.prune()
    return new


def _validate(file: Path, label: str) -> None:
    with contextlib.closing(Docset(file)) as docset:
        if problems := validation.problems(docset):
            raise SourceError(f"{label} was not published. {' '.join(problems)}", "Check that its source is whole.")


def _complete_one(catalog: Catalog, snapshot: Snapshot) -> Docset | None:
    """The docset that a partial snapshot must not supersede."""
    if not snapshot.provenance.partial:
        return None
    same = (docset for docset in catalog.docsets(snapshot.provenance.source) if not docset.provenance.partial)
    return next((docset for docset in same if docset.version == snapshot.provenance.version), None)


def _reported(pages: Iterable[Packed], on_page: Callable[[str], object] | None) -> Iterator[Packed]:
    for packed in pages:
        yield packed
        if on_page:
            on_page(packed.page.slug)


def _packed(snapshot: Snapshot, workers: int) -> Generator[Packed, None, None]:
    """Pages in their own order, with few of them in memory at once."""
    site = snapshot.slugs, snapshot.provenance.base_url
    if workers < 2 or len(snapshot.slugs) < 50:
        yield from (_pack(page, *site) for page in snapshot.pages)
        return
    with ProcessPoolExecutor(workers, worker_context(), _start_worker, site) as pool:
        running: deque[Future[list[Packed]]] = deque()
        for batch in _batches(snapshot.pages):
            running.append(pool.submit(_pack_batch, batch))
            if len(running) > 3 * workers:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.body)
        if size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    yield batch


def _pack(page: Page, slugs: frozenset[str], base_url: str) -> Packed:
    return pack(page, readers.read(page, slugs, base_url))


_pack_in_worker: Callable[[Page], Packed]


def _start_worker(slugs: frozenset[str], base_url: str) -> None:
    global _pack_in_worker
    _pack_in_worker = functools.partial(_pack, slugs=slugs, base_url=base_url)
    gc.freeze()


def _pack_batch(pages: list[Page]) -> list[Packed]:
    return [_pack_in_worker(page) for page in pages]
