"""Setting up what reads a source: the client, the fetcher and the fetch store, or a scratch folder."""

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from stdlore.errors import SourceError
from stdlore.net.client import Client
from stdlore.scratch import scratch_folder
from stdlore.sources.local import LocalDocs
from stdlore.sources.plan import Mode, Plan
from stdlore.sources.web.crawl import WebDocs
from stdlore.sources.web.firecrawl import Firecrawl
from stdlore.sources.web.plain import Fetcher, PlainFetcher
from stdlore.sources.web.visits import Visits
from stdlore.store.docset import Docset
from stdlore.store.fetches import Copy, FetchStore

_DAY = 86_400


class Job(BaseModel):
    """One run of a plan. It is passed to a background process, but never written to disk."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    plan: Plan
    mode: Mode = "conditional"
    by_agent: bool = False
    replace: bool = True
    """If false, a complete docset of the same site is left as it is."""
    login: str = ""
    """The location as it was given, with any credentials."""
    page: str = ""
    """Add only this page."""
    wanted_version: str = ""

    @property
    def trusted(self) -> bool:
        return self.plan.typed and not self.by_agent

    def client(self) -> Client:
        client = Client(trusted=(self.login or self.plan.location) if self.trusted else "")
        if self.login:
            client.robots(self.login)  # The client keeps the credentials of an address that it is given.
        return client


@contextlib.contextmanager
def open_docs(job: Job, store_file: Path, earlier: Docset | None) -> Iterator[WebDocs | LocalDocs]:

    if not job.plan.on_web:
        if not job.trusted:
            raise SourceError(f"{job.plan.name} comes from local files, which only `stdlore refresh` reads.")
        with scratch_folder(store_file.parent) as scratch:
            yield LocalDocs(job.plan, scratch)
        return
    with contextlib.ExitStack() as stack:
        store = stack.enter_context(contextlib.closing(FetchStore(store_file)))
        client = stack.enter_context(job.client())
        fetcher = stack.enter_context(contextlib.closing(_fetcher(job, client)))
        # An unfinished refresh is resumed only while what it saw is still news.
        store.begin(f"{job.plan.choices.fetcher} {job.mode}", _DAY if earlier else math.inf)
        _seed(store, earlier)
        yield WebDocs(job.plan, Visits(store, client, fetcher, job.mode != "full"), job.mode == "incremental")


def close_round(store_file: Path, published: bool) -> None:
    """After this, the next crawl asks for every page again."""
    if store_file.exists():
        with contextlib.closing(FetchStore(store_file)) as store:
            if published:
                store.drop_unvisited()
            store.end()


def _fetcher(job: Job, client: Client) -> Fetcher:
    if job.plan.choices.fetcher == "render":
        from stdlore.sources.web.browser import Browser

        return Browser(client)
    return Firecrawl(client, job.trusted) if job.plan.choices.fetcher == "firecrawl" else PlainFetcher(client)


def _seed(store: FetchStore, earlier: Docset | None) -> None:
    """An imported docset has no store, and its pages too must outlast a fetch that fails."""
    if earlier and store.is_empty():
        for page in earlier.snapshot().pages:
            store.keep(page.url, Copy(page.media, page.body.encode()))
