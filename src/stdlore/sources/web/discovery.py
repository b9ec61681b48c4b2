"""What a site says of itself: its inventory, its version, and the best list of its pages."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from stdlore.errors import SourceError
from stdlore.model import Listing
from stdlore.net.errors import FetchError
from stdlore.readers.survey import survey
from stdlore.sources import pages
from stdlore.sources.editions import is_version, version_number
from stdlore.sources.inventory import read_inventory
from stdlore.sources.plan import UNVERSIONED, Choices
from stdlore.sources.web import sitemaps, wiki
from stdlore.sources.web.area import folder_of, origin_of
from stdlore.sources.web.entrance import Entrance
from stdlore.sources.web.firecrawl import Firecrawl
from stdlore.sources.web.visits import Visits

MAX_LISTED = 500_000

_LLMS = re.compile(r"/llms[\w-]*\.txt$")

Warn = Callable[[str], None]


class Inventory(NamedTuple):
    project: str = ""
    version: str = ""
    listings: tuple[Listing, ...] = ()
    """Those inside the area, with slugs that are relative to its root."""


def find_inventory(visits: Visits, entrance: Entrance, warn: Warn) -> Inventory:
    root = entrance.area.root
    for folder in _inventory_folders(entrance):
        data, visit = visits.listing(f"{folder}objects.inv")
        if visit.state == "unreached" and _is_generated(entrance):
            warn(f"objects.inv could not be fetched, so some names may be missing: {visit.detail}")
        if not data.startswith(b"# Sphinx inventory"):
            continue
        try:
            lines, inside = read_inventory(data), unquote(root.removeprefix(folder))
        except SourceError as error:
            warn(f"{error.message} Names were read from the pages alone.")
            break
        own = (line._replace(slug=line.slug.removeprefix(inside)) for line in lines if line.slug.startswith(inside))
        return Inventory(*pages.inventory_header(data), tuple(own))
    return Inventory()


def version_of(entrance: Entrance, inventory: Inventory) -> str:
    names = [name for name in reversed(entrance.area.root.split("/")[3:]) if is_version(name)]
    stated = entrance.visit.survey.version if entrance.visit.survey else ""
    candidates = inventory.version, *map(version_number, names), pages.stated_version(stated), *names
    return next(filter(None, candidates), UNVERSIONED)


class Discovery:
    def __init__(self, visits: Visits, entrance: Entrance, choices: Choices, warn: Warn) -> None:
        self._visits = visits
        self._entrance = entrance
        self._area = entrance.area
        self._choices = choices
        self._warn = warn

    def from_sitemap(self, sitemap: str) -> list[str]:
        problems: list[str] = []
        found = self._inside(sitemaps.listed_pages(self._visits, [sitemap], problems.append))
        if not found:
            cause = problems[0] if problems else f"The sitemap lists no page under {self._area.root}."
            raise SourceError(cause, "Check its address, or leave it out.")
        for problem in problems:
            self._warn(problem)
        return found

    def best(self, inventory: Inventory) -> list[str]:
        """The first list that names any page. Each is fetched only if those before it named none."""
        llms = () if inventory.listings else self._llms()  # An inventory's anchors are those of the HTML.
        lists = self._documents(inventory), self._articles(), llms, self._sitemaps(), self._map()
        return next(filter(None, map(self._inside, lists)), None) or self._inside(self._addresses(inventory.listings))

    def _inside(self, links: Iterable[str]) -> list[str]:
        published, root = self._published_root(), self._area.root
        moved = (root + link.removeprefix(published) if link.startswith(published) else link for link in links)
        return list(dict.fromkeys(filter(None, map(self._area.admit, itertools.islice(moved, MAX_LISTED)))))

    def _published_root(self) -> str:
        """A mirror's lists still name the host that the site was built for."""
        page, root = self._entrance.visit.survey, self._area.root
        if not page or not page.canonical or origin_of(page.canonical) == origin_of(root):
            return root
        below = folder_of(self._entrance.url).removeprefix(root)
        return folder_of(page.canonical).removesuffix(below)

    def _documents(self, inventory: Inventory) -> Iterator[str]:
        return self._addresses(line for line in inventory.listings if line.role == "std:doc")

    def _addresses(self, listings: Iterable[Listing]) -> Iterator[str]:
        for slug in dict.fromkeys(line.slug for line in listings):
            yield self._area.root + quote(slug) + ("" if slug.endswith("/") or not slug else ".html")

    def _articles(self) -> Iterator[str]:
        if self._area.wiki and self._visits.page(self._entrance.url).survey:
            yield from wiki.articles(self._visits, self._entrance.url, 2 * self._choices.max_pages)

    def _llms(self) -> Iterator[str]:
        for url in self._places("llms.txt"):
            text = pages.decode(self._visits.listing(url)[0], "markdown")
            if text.lstrip().startswith("#"):
                with contextlib.suppress(SourceError):
                    yield from (link for link in survey(text, "markdown", url).links if not _LLMS.search(link))
                    return

    def _sitemaps(self) -> Iterator[str]:
        if self._choices.no_sitemap:
            return
        declared = self._visits.client.robots(self._area.root).sitemaps
        guesses = ([url] for name in ("sitemap.xml", "sitemap.xml.gz") for url in self._places(name))
        for files in itertools.chain([declared], guesses):
            # Most sites have no file at a guessed address, which is no fault.
            warn = self._warn if files is declared else lambda _: None
            if found := self._inside(sitemaps.listed_pages(self._visits, files, warn)):
                yield from found
                return

    def _map(self) -> Iterator[str]:
        if isinstance(fetcher := self._visits.fetcher, Firecrawl):
            try:
                yield from fetcher.map(self._area.root, self._choices)
            except FetchError as error:
                self._warn(f"The site was not mapped, so only links were followed. {error.message}")

    def _places(self, name: str) -> list[str]:
        root = self._area.root
        return list(dict.fromkeys(([] if self._area.wiki else [root + name]) + [origin_of(root) + name]))


def _is_generated(entrance: Entrance) -> bool:
    return bool(entrance.visit.survey and entrance.visit.survey.generator in ("sphinx", "mkdocs"))


def _inventory_folders(entrance: Entrance) -> Iterator[str]:
    """The root, and where the crawl starts inside a generated site, the folders above it."""
    folder = entrance.area.root
    for _ in range(0 if entrance.area.wiki else 6 if _is_generated(entrance) else 1):
        yield folder
        if folder == origin_of(folder) or is_version(folder.split("/")[-2]):
            return
        folder = folder_of(folder[:-1])
