"""One job from start to end: claim the source, gather its pages, judge them, publish, and report."""

import contextlib
import time
from collections.abc import Callable

from stdlore import indexing
from stdlore.errors import SourceError, StdloreError, StoreError
from stdlore.model import Snapshot
from stdlore.results.sites import Crawl
from stdlore.sites import merging, outcome
from stdlore.sites.jobs import JobFiles, Record
from stdlore.sites.naming import same_site
from stdlore.sites.opening import Job, close_round, open_docs
from stdlore.sites.partial import PartialSnapshots
from stdlore.sources.capacity import cores
from stdlore.sources.harvest import Harvest
from stdlore.sources.local import LocalDocs
from stdlore.sources.plan import plan_of
from stdlore.sources.web.crawl import WebDocs
from stdlore.store import validation
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.text import printable, sentences

Watcher = Callable[[Crawl], None]

_REPORT_SECONDS = 0.25
_PAGES_A_WORKER = 150


def run(catalog: Catalog, job: Job, watch: Watcher | None = None) -> Crawl:
    """A failure is recorded for `status`, and raised."""
    files = JobFiles(job.plan.name)
    with files.claimed():
        files.allow_to_run()
        return _Run(catalog, job, files, watch).to_end()


def already_indexed(docset: Docset) -> Crawl:
    counts = {"found": docset.page_count, "indexed": docset.page_count, "symbols": docset.symbol_count or None}
    place = {"source": docset.source, "version": docset.version, "location": docset.provenance.location}
    note = "It was already indexed, and is unchanged. `refresh_source` updates it."
    return Crawl.model_validate(counts | place | {"state": "done", "note": note})


class _Run:
    def __init__(self, catalog: Catalog, job: Job, files: JobFiles, watch: Watcher | None) -> None:
        self._catalog, self._job, self._files, self._watch = catalog, job, files, watch
        self._plan = job.plan
        self._store = files.store(job.plan.location)
        self._crawl = Crawl(source=job.plan.name, location=job.plan.location, state="running")
        self._docs: WebDocs | LocalDocs | None = None
        self._reported = 0.0

    def to_end(self) -> Crawl:
        previous = self._files.read()
        self._report()
        try:
            self._add_page() if self._job.page else self._index()
        except StdloreError as error:
            self._count()
            self._report(state="failed", error=printable(str(error)))
            self._tidy_after_failure(previous)
            raise
        self._report(state="done")
        return self._crawl

    def _index(self) -> None:
        with open_docs(self._job, self._store, self._earlier()) as docs:
            replaced = same_site(self._catalog, docs.provenance)
            old = next((docset for docset in replaced if not docset.provenance.partial and _is_sound(docset)), None)
            if old and not self._job.replace:
                self._crawl = already_indexed(old)
            else:
                self._docs = docs
                self._report(version=docs.provenance.version)
                self._gather(docs)
                self._publish(docs, old, replaced)
        close_round(self._store, published=True)
        self._files.keep_stores(docset.provenance.location for docset in self._catalog.docsets(self._plan.name))

    def _gather(self, docs: WebDocs | LocalDocs) -> None:
        partial = None
        if isinstance(docs, WebDocs) and not self._complete():
            partial = PartialSnapshots(self._catalog, docs, self._tick)

        def tick() -> None:
            self._tick()
            if partial:
                partial.publish_if_due()

        docs.gather(tick)

    def _publish(self, docs: WebDocs | LocalDocs, old: Docset | None, replaced: list[Docset]) -> None:
        if refusal := self._refusal(docs.harvest, old):
            close_round(self._store, published=False)
            raise refusal
        snapshot = docs.harvest.snapshot(docs.provenance, docs.listings)
        if old and self._job.mode == "incremental":
            new = self._extend(old, snapshot)
        else:
            changes = outcome.changes(old, docs.harvest.pages) if old else None
            is_current = old and self._job.mode != "full" and outcome.holds(old, snapshot, docs.harvest.pages)
            new = old if old and is_current else self._write(snapshot)
            self._update(changes=changes, symbols=new.symbol_count or None)
        for superseded in (docset for docset in replaced if docset.version != new.version):
            self._catalog.remove(superseded.source, superseded.version)
        self._crawl = outcome.counted(self._crawl, self._plan, docs.harvest, 0, new.page_count)
        self._update(note=self._note(new, old))

    def _refusal(self, harvest: Harvest, old: Docset | None) -> SourceError | None:
        kept = f"{old.label} is kept as it was." if old else None
        if not harvest.pages:
            error = outcome.nothing_found(self._plan, harvest)
            return SourceError(sentences(error.message, kept) or "", error.next_step)
        fresh, plan = len(harvest.pages) - harvest.stale, old and plan_of(old)
        choices = self._plan.choices
        if old and plan and plan.choices.selects_as(choices) and 2 * fresh < min(old.page_count, choices.max_pages):
            message = f"Most of the source is missing: only {fresh} pages could be read, of {old.page_count}. {kept}"
            return SourceError(message, "Try again later. If it has really shrunk, remove it and add it again.")
        return None

    def _add_page(self) -> None:
        if (old := self._earlier()) is None:
            raise StoreError(f"{self._plan.name} is damaged, or was removed a moment ago.")
        with self._job.client() as client:
            new = self._extend(old, merging.one_page(client, old, self._plan, self._job.page))
        self._update(version=new.version, found=new.page_count, indexed=new.page_count)

    def _extend(self, old: Docset, pages: Snapshot) -> Docset:
        snapshot = merging.merged(old, pages)
        self._update(changes=outcome.listed_changes(sorted(snapshot.slugs - {*old.slugs()}), [], []))
        return self._write(snapshot)

    def _write(self, snapshot: Snapshot) -> Docset:
        workers = min(cores(), 4, 1 + len(snapshot.slugs) // _PAGES_A_WORKER)
        docset = indexing.publish(snapshot, self._catalog, workers=workers, on_page=self._tick)
        self._update(symbols=docset.symbol_count or None)
        return docset

    def _note(self, new: Docset, old: Docset | None) -> str | None:
        wanted = self._job.wanted_version
        differs = wanted and not f"{wanted}.".startswith(f"{new.version.removesuffix('.x')}.")
        others = [item.version for item in self._catalog.shelf(new.source) if item.version != new.version]
        return sentences(
            f"The package's version is {wanted}, and no docs were found for exactly that one." if differs else None,
            f"It replaces {old.label}." if old and old.version != new.version else None,
            f"Also indexed: {', '.join(others)}. The newest answers by default." if others else None,
        )

    def _tidy_after_failure(self, previous: Record | None) -> None:
        """A job that failed at the door, before the user's eyes, leaves no trace."""
        if self._job.by_agent or (self._docs and self._docs.harvest.pages):
            return
        self._files.write(previous) if previous else self._files.forget()
        if not (previous and previous.plan.location == self._plan.location and previous.crawl.state != "done"):
            with contextlib.suppress(OSError, StoreError):
                close_round(self._store, published=False)
                locations = [docset.provenance.location for docset in self._catalog.docsets(self._plan.name)]
                self._files.keep_stores([*locations, previous.plan.location] if previous else locations)

    def _earlier(self) -> Docset | None:
        plans = ((docset, plan_of(docset)) for docset in self._complete())
        own = (docset for docset, plan in plans if plan and plan.location == self._plan.location)
        return next(filter(_is_sound, own), None)

    def _complete(self) -> list[Docset]:
        return [docset for docset in self._catalog.docsets(self._plan.name) if not docset.provenance.partial]

    def _tick(self, _slug: str = "") -> None:
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            if self._files.must_stop():
                raise SourceError(f"The crawl was stopped, because {self._plan.name} is being removed.")
            self._count()
            self._report()

    def _count(self) -> None:
        if self._docs:
            self._crawl = outcome.counted(self._crawl, self._plan, self._docs.harvest, self._docs.pending)

    def _update(self, **fields: object) -> None:
        self._crawl = self._crawl.model_copy(update=fields)

    def _report(self, **fields: object) -> None:
        self._update(**fields)
        self._files.write(Record(plan=self._plan, mode=self._job.mode, crawl=self._crawl))
        self._reported = time.monotonic()
        if self._watch:
            self._watch(self._crawl)


def _is_sound(docset: Docset) -> bool:
    """A refresh is also the cure for a damaged docset, and must then not read from it."""
    return not docset.memo(validation.problems)
