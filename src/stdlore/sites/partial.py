"""Publishing what a slow crawl has so far, so that it can be searched while it fills."""

import dataclasses
import math
import time
from collections.abc import Callable

from stdlore import indexing
from stdlore.sources.web.crawl import WebDocs
from stdlore.store.catalog import Catalog

FIRST_SECONDS = 1.0
FIRST_PAGES = 50
_CRAWLING_TO_INDEXING = 8
_LONGEST_GAP = 60


class PartialSnapshots:
    """Each one indexes every page again, so they come less often as the crawl grows."""

    def __init__(self, catalog: Catalog, docs: WebDocs, on_page: Callable[[str], None]) -> None:
        self._catalog = catalog
        self._docs = docs
        self._on_page = on_page
        self._at = time.monotonic()
        self._pages = 0
        self._seconds_a_page = math.inf

    def publish_if_due(self) -> None:
        if not self._is_due(len(self._docs.harvest.pages), time.monotonic() - self._at):
            return
        provenance = dataclasses.replace(self._docs.provenance, partial=True)
        snapshot = self._docs.harvest.snapshot(provenance, self._docs.listings, None if self._pages else FIRST_PAGES)
        started = time.monotonic()
        indexing.publish(snapshot, self._catalog, on_page=self._on_page)
        self._at, self._pages = time.monotonic(), len(snapshot.slugs)
        self._seconds_a_page = (self._at - started) / self._pages

    def _is_due(self, pages: int, waited: float) -> bool:
        if pages <= self._pages or waited < FIRST_SECONDS:
            return False
        cheap = waited > _CRAWLING_TO_INDEXING * self._seconds_a_page * pages
        return not self._pages or cheap or (waited > _LONGEST_GAP and pages > 2 * self._pages)
