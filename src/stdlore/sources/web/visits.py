"""Each address is fetched once a round, and saved as it arrives. A crawl resumes by asking for them all again."""

import logging
import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from stdlore.errors import SourceError, StoreError
from stdlore.net import errors
from stdlore.net.client import Client
from stdlore.readers.survey import Survey, survey
from stdlore.sources.pages import check_text
from stdlore.sources.web.plain import Fetcher, NotAPageError
from stdlore.store.fetches import Copy, FetchStore

MAX_LIST_BYTES = 50 * 2**20

_ROUTE = re.compile(r'href="(#!?/[^"]{1,500})"')

_log = logging.getLogger(__name__)

_Fetch = Callable[[str, Mapping[str, str]], Copy | None]


class Visit(NamedTuple):
    state: str
    """page, moved (to `detail`), skipped or failed. A fault that may pass is unreached, or stale if there is a copy."""
    detail: str = ""
    media: Literal["html", "markdown"] = "html"
    survey: Survey | None = None
    garbled: bool = False
    routes: tuple[str, ...] = ()
    """Links such as #/guide, which are pages of their own to a JavaScript site."""


class Visits:
    """Threads may share it."""

    def __init__(self, store: FetchStore, client: Client, fetcher: Fetcher, conditional: bool) -> None:
        self.client = client
        self.fetcher = fetcher
        self.new_only = False
        """A page that has a copy is not asked for."""
        self._store = store
        self._conditional = conditional

    def page(self, url: str) -> Visit:
        state, detail, copy = self._visit(url, self.fetcher.fetch, self.new_only)
        if copy is None or not copy.media:
            return Visit(state, detail) if copy is None else Visit("skipped", "not a page")
        text, media = copy.body.decode(), "html" if copy.media == "html" else "markdown"
        try:
            found = survey(check_text(text), media, url)
        except SourceError as error:
            return Visit("failed", str(error))
        routes = tuple(url.partition("#")[0] + route for route in _ROUTE.findall(text))
        return Visit(state, detail, media, found, "\ufffd" in text, routes)

    def text(self, url: str) -> str:
        """The text of a page that has been visited."""
        if (copy := self._store.copy(url)) is None:
            raise StoreError("A fetched page was damaged on disk.", "Run the command again.")
        return copy.body.decode()

    def listing(self, url: str) -> tuple[bytes, Visit]:
        """An inventory, a sitemap or the like, which is empty if it cannot be had."""
        state, detail, copy = self._visit(url, self._fetch_listing, False)
        return copy.body if copy else b"", Visit(state, detail)

    def is_up(self, url: str) -> bool:
        """Whether the site answers now."""
        copy = self._store.copy(url)
        try:
            self.fetcher.fetch(url, copy.validators if copy else {})
        except errors.FetchError as error:
            return _outcome(error)[0] != "unreached"
        return True

    def _visit(self, url: str, fetch: _Fetch, reuse: bool) -> tuple[str, str, Copy | None]:
        old, earlier = self._store.copy(url), self._store.visit(url)
        if earlier and earlier[0] in ("moved", "skipped", "failed"):
            return *earlier, None
        if old and (reuse or (earlier and earlier[0] == "page")):
            return "page", "", old
        try:
            new = fetch(url, old.validators if old and self._conditional else {})
        except errors.OfflineError:
            raise
        except errors.FetchError as error:
            state, detail = _outcome(error)
            state, copy = ("stale", old) if state == "unreached" and old else (state, None)
        else:
            state, detail, copy = "page", "", new or old
            if new:
                self._store.keep(url, new)
        self._store.record(url, state, detail)
        _log.debug("%s: %s", url.partition("?")[0], state)
        return state, detail, copy

    def _fetch_listing(self, url: str, validators: Mapping[str, str]) -> Copy | None:
        response = self.client.get(url, headers=validators, robots=True, max_bytes=MAX_LIST_BYTES)
        return None if response.status == 304 else Copy("", response.require_ok().body, response.validators)


def _outcome(error: errors.FetchError) -> tuple[str, str]:
    if isinstance(error, errors.OutOfScopeError):
        return "moved", error.url
    if isinstance(error, errors.RobotsError):
        return "skipped", "disallowed by robots.txt"
    if isinstance(error, NotAPageError):
        return "skipped", "not a page"
    if isinstance(error, errors.StatusError):
        return "unreached" if error.status in (401, 403, 408, 429) or error.status >= 500 else "failed", str(error)
    lasting = isinstance(error, errors.TooLargeError | errors.RedirectError | errors.ErrorPageError)
    return "failed" if lasting else "unreached", str(error)
