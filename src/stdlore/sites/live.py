"""Reading a page that no docset holds."""

import contextlib
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from stdlore import indexing
from stdlore.errors import SourceError
from stdlore.model import Page, Provenance, Snapshot
from stdlore.net import urls
from stdlore.net.client import TOOL_CALL, Client
from stdlore.net.response import Response
from stdlore.query.locate import locate
from stdlore.query.read import Window, read_entry, read_outline
from stdlore.readers.survey import survey
from stdlore.results.docs import Reading
from stdlore.sites.naming import name_for_address
from stdlore.slugs import slug_of
from stdlore.sources.pages import check_text
from stdlore.sources.plan import plan_of
from stdlore.sources.web.area import tidy
from stdlore.sources.web.plain import page_of
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.text import sentences

TTL_SECONDS = 3600

_LIVE = "live"


def read_live(catalog: Catalog, url: str, anchor: str | None, outline: bool, window: Window) -> Reading:
    """The page is read as a docset of one page, so that anchors, outlines and parts work as they do for any other."""
    with Client(budget=TOOL_CALL) as client:
        page, response = fetch_page(client, url, "", TTL_SECONDS)
    anchor = anchor or unquote(url.partition("#")[2]) or None
    provenance = Provenance(name_for_address(page.url), _LIVE, _LIVE, "web", page.url)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        docset = indexing.publish(Snapshot(provenance, frozenset([page.slug]), [page]), Catalog(Path(folder)))
        with contextlib.closing(docset):
            target = locate(docset, f"/{page.slug}", anchor)
            assert target is not None
            reading = (read_outline if outline else read_entry)(docset, target, window)
    note = sentences(_freshness(response), _offer(holder_of(catalog, page.url)), reading.note)
    return reading.model_copy(update={"slug": response.url, "source": urlsplit(page.url).hostname, "note": note})


def fetch_page(client: Client, url: str, base: str, ttl: float | None = None) -> tuple[Page, Response]:
    """A page with text of its own. Its slug is relative to `base`; without one it is `page`."""
    response = client.get(url, headers={"accept": "text/html, */*;q=0.8"}, robots=True, ttl=ttl)
    copy = page_of(response)
    text, media = check_text(copy.body.decode()), "html" if copy.media == "html" else "markdown"
    found = survey(text, media, response.url)
    if found.role == "shell":
        cure = "`stdlore add --render` indexes such a site."
        raise SourceError(f"{urls.shown(response.url)} is an empty shell that JavaScript fills in.", cure)
    if not found.digest:
        raise SourceError(f"{urls.shown(response.url)} has no text of its own.")
    address = tidy(response.url)
    return Page(slug_of(address.removeprefix(base)) if base else "page", media, text, address), response


def holder_of(catalog: Catalog, url: str) -> Docset | None:
    """The crawled source whose area a page lies in."""
    crawled = (docset for docset in catalog.docsets() if plan_of(docset))
    holders = [docset for docset in crawled if url.startswith(docset.provenance.base_url or "/")]
    return max(holders, key=lambda docset: len(docset.provenance.base_url), default=None)


def _freshness(response: Response) -> str:
    minutes = int(time.time() - response.fetched_at) // 60
    age = f"{minutes} minutes ago" if minutes else "just now"
    failed = ", since the site does not answer now" if response.stale else ""
    return f"A live page, as fetched {age}{failed}."


def _offer(holder: Docset | None) -> str | None:
    return holder and f"`add_source` with `page` adds it to {holder.source}."
