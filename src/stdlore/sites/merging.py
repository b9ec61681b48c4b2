"""Adding pages to a docset whose own pages stay as they are."""

import dataclasses
import itertools

from stdlore.errors import SourceError, UsageError
from stdlore.model import Snapshot
from stdlore.net import urls
from stdlore.net.client import Client
from stdlore.sites.live import fetch_page
from stdlore.slugs import spellings
from stdlore.sources.plan import Plan
from stdlore.store.docset import Docset


def merged(old: Docset, new: Snapshot) -> Snapshot:
    before = old.snapshot()
    if (before.provenance.version, before.provenance.base_url) != (new.provenance.version, new.provenance.base_url):
        raise SourceError(
            f"The site has moved or has a new version, so its new pages do not belong with {old.label}.",
            "Refresh it in the default mode.",
        )
    added = {slug for slug in new.slugs if before.slugs.isdisjoint(spellings(slug))}
    pages = itertools.chain(before.pages, (page for page in new.pages if page.slug in added))
    listings = [*before.listings, *(listing for listing in new.listings if listing.slug in added)]
    return Snapshot(new.provenance, before.slugs | added, pages, listings)


def one_page(client: Client, old: Docset, plan: Plan, url: str) -> Snapshot:
    """The plan remembers the page, so that a refresh keeps it."""
    base = old.provenance.base_url
    page, _ = fetch_page(client, url, base)
    if not page.url.startswith(base):
        raise UsageError(f"{urls.shown(page.url)} is not under {base}", "Add it as a source of its own.")
    plan = plan.model_copy(update={"extra": tuple(dict.fromkeys((*plan.extra, page.url)))})
    details = {**old.provenance.details, "plan": plan.model_dump_json()}
    return Snapshot(dataclasses.replace(old.provenance, details=details), frozenset([page.slug]), [page])
