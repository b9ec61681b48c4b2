"""Sitemaps and their indexes: XML or text, plain or in gzip."""

import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urljoin
from xml.parsers import expat

from stdlore.errors import SourceError
from stdlore.net import urls
from stdlore.net.errors import RefusedError
from stdlore.sources.web.visits import MAX_LIST_BYTES, Visits

MAX_FILES = 100

_OTHER_NAMESPACE = re.compile(r"-NS_[1-9]\d*-")  # MediaWiki writes one file for each.
_MAX_NESTING = 20


def listed_pages(visits: Visits, sitemaps: Iterable[str], warn: Callable[[str], None]) -> Iterator[str]:
    queue = deque(sitemaps)
    seen = set(queue)
    for _ in range(MAX_FILES):
        if not queue:
            return
        try:
            url = str(urls.without_credentials(urls.parse(queue.popleft())))
        except RefusedError:
            continue
        data, visit = visits.listing(url)
        try:
            if not data:
                raise SourceError(visit.detail or "It is empty.")
            pages, children = read_sitemap(data, url)
        except SourceError as error:
            warn(f"The sitemap {urls.shown(url)} was not used: {error}")
            continue
        yield from pages
        fresh = [child for child in children if child not in seen and not _OTHER_NAMESPACE.search(child)]
        seen.update(fresh)
        queue.extend(fresh)
    if queue:
        warn(f"Only the first {MAX_FILES} sitemap files were read.")


def read_sitemap(data: bytes, url: str) -> tuple[list[str], list[str]]:
    """The pages and the further sitemaps that a file lists."""
    data = (_gunzip(data) if data.startswith(b"\x1f\x8b") else data).removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith(b"http"):
        return data.decode(errors="replace").split(), []
    found = _Locations()
    try:
        found.parser.Parse(data, True)
        return [urljoin(url, page) for page in found.of["url"]], [urljoin(url, child) for child in found.of["sitemap"]]
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise SourceError(f"It is not well-formed XML ({error}).") from None


class _Locations:
    def __init__(self) -> None:
        self.of: dict[str, list[str]] = {"url": [], "sitemap": []}
        self._open: list[str] = []
        self._text: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.StartDoctypeDeclHandler = self._refuse

    def _start(self, name: str, _attributes: object) -> None:
        self._open.append(name.rpartition(":")[2])
        self._text.clear()
        if len(self._open) > _MAX_NESTING:
            raise SourceError("It nests its elements too deeply.")

    def _end(self, _name: str) -> None:
        if self._open.pop() == "loc" and self._open and self._open[-1] in self.of:
            self.of[self._open[-1]].append("".join(self._text).strip())

    def _refuse(self, *_: object) -> None:
        raise SourceError("It has a document type, which no sitemap has, and which could define entities.")


def _gunzip(data: bytes) -> bytes:
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        plain = inflater.decompress(data, MAX_LIST_BYTES)
    except zlib.error:
        raise SourceError("Its gzip data is damaged.") from None
    if not inflater.eof:
        raise SourceError(f"It is cut short, or expands past {MAX_LIST_BYTES >> 20} MB.")
    return plain
