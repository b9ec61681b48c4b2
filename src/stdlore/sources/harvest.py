"""The pages of a site or a folder that are worth indexing, each once, and an account of the rest."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from stdlore.model import Listing, Media, Page, Provenance, Snapshot
from stdlore.readers.survey import Survey
from stdlore.slugs import slug_of, spellings
from stdlore.sources.editions import Editions

DUPLICATE, EXCLUDED, SHELL = "a duplicate", "excluded", "an empty JavaScript shell"
PAST_LIMIT, TOO_DEEP = "past the page limit", "past the depth limit"

_ROLES = {"empty": "no text", "shell": SHELL, "generated": "a generated list", "meta": "not a wiki article"}


class Crop(NamedTuple):
    """A page that has been read. Its text stays on disk, or compressed, until `load` is called."""

    path: str
    """Relative to the root, and quoted as in an address."""
    url: str
    media: Media
    load: Callable[[], str]
    digest: str
    title: str
    canonical: str
    """The slug that the page calls its own."""


class Harvest:
    def __init__(self, editions: Editions) -> None:
        self.editions = editions
        self.pages: dict[str, Crop] = {}
        self.failures: list[str] = []
        self.warnings: list[str] = []
        self.garbled: list[str] = []
        """Pages with bytes that their encoding does not allow."""
        self.stale = 0
        """Pages that could not be fetched, and whose earlier copy stands in."""
        self._skipped: Counter[str] = Counter()
        self._dropped: Counter[str] = Counter()
        self._crops: list[Crop] = []
        self._holders: dict[object, str] = {}
        self._moves: dict[str, str] = {}

    @property
    def skipped(self) -> Counter[str]:
        return self._skipped + self._dropped

    def skip(self, reason: str) -> None:
        self._skipped[reason] += 1

    def move(self, path: str, target: str) -> None:
        """Names that are listed on one page are to be found on another."""
        self._moves[slug_of(path)] = slug_of(target)

    def offer(self, crop: Crop, survey: Survey) -> str:
        """Keep a page, or return why not."""
        self.editions.declare(crop.path, survey.language)
        if survey.role != "content":
            reason = _ROLES.get(survey.role, "a redirect")
            self.skip(reason)
            return reason
        self._crops.append(crop)
        return self._sift(crop)

    def review(self, final: bool = False) -> None:
        """A page may have been dropped as the duplicate of one whose folder has since turned out to be foreign."""
        if self.editions.review(final):
            self.pages, self._holders, self._dropped = {}, {}, Counter()
            for crop in self._crops:
                self._sift(crop)

    def snapshot(self, provenance: Provenance, listings: Iterable[Listing], most: int | None = None) -> Snapshot:
        chosen = dict(itertools.islice(self.pages.items(), most))
        pages = (Page(slug, crop.media, crop.load(), crop.url) for slug, crop in chosen.items())
        return Snapshot(provenance, frozenset(chosen), pages, list(self._placed(listings, chosen)))

    def _sift(self, crop: Crop) -> str:
        if reason := self.editions.foreign(crop.path):
            self._dropped[reason] += 1
            return reason
        own = slug_of(crop.path)
        # Some sites call their home page the canonical one of all, so the titles must agree as well.
        marks = crop.digest, (crop.canonical or own, crop.title, "" if crop.canonical else crop.url or crop.path)
        holders = (*map(self._holders.get, marks), self._original(crop), self._twin(own, crop))
        holder = next((slug for slug in holders if slug in self.pages), None)
        if holder is not None:
            self._dropped[DUPLICATE] += 1
            if not (crop.canonical == own or self.pages[holder].canonical == own) or holder == own:
                self._moves[own] = holder
                return DUPLICATE
            del self.pages[holder]
            self._moves[holder] = own
        slug = self._free_slug(own, crop)
        self.pages[slug] = crop
        self._holders.update(dict.fromkeys((*marks, (own, crop.title, "")), slug))
        return ""

    def _original(self, crop: Crop) -> str | None:
        page = self.pages.get(crop.canonical)
        return crop.canonical if page and page.title == crop.title else None

    def _twin(self, slug: str, crop: Crop) -> str | None:
        """A page that is published both as HTML and as Markdown."""
        twins = slug, f"{slug}/index", slug.removesuffix("/index")
        return next((twin for twin in twins if twin in self.pages and self.pages[twin].media != crop.media), None)

    def _free_slug(self, slug: str, crop: Crop) -> str:
        _, mark, query = crop.path.partition("?")
        second = f"{slug}?{query}" if mark else f"{slug}/index" if crop.path.endswith("/") else crop.path
        numbered = (f"{second}-{number}" for number in itertools.count(2))
        return next(free for free in itertools.chain((slug, second), numbered) if free not in self.pages)

    def _placed(self, listings: Iterable[Listing], chosen: dict[str, Crop]) -> Iterator[Listing]:
        slugs: dict[str, str | None] = {}
        for listing in listings:
            if listing.slug not in slugs:
                twins = spellings(listing.slug)
                slugs[listing.slug] = next((s for s in (*twins, *map(self._moves.get, twins)) if s in chosen), None)
            if slug := slugs[listing.slug]:
                yield listing._replace(slug=slug)
