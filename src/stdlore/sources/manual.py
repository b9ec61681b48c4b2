"""What makes up the Python manual, and how to read it from a folder of built HTML."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from stdlore.errors import SourceError
from stdlore.model import PYTHON, Listing, Page, Provenance, Snapshot
from stdlore.sources.inventory import read_general_index, read_inventory
from stdlore.sources.offers import RELEASE
from stdlore.versions import minor_version

LICENCE = "Python Software Foundation License Version 2; its code examples also under the Zero-Clause BSD License"
MAX_PAGE_BYTES = 32 * 2**20

# Generated lists, the changelog, site furniture, and fragments that other pages include.
_LEFT_OUT = re.compile(r"contents|genindex.*|py-modindex|search|whatsnew/changelog|improve-page.*|includes/.*")
_MAIN = re.compile(r'<div\b[^<>]*\brole="main"[^<>]*>')
_MAIN_END = '<div class="clearer">'
# Colours, permalinks and tooltips: most of a page's size, and of no use to a reader.
_STYLED_TEXT = re.compile(r'<span class="(?:pre|[a-z][a-z0-9]?)">([^<]*)</span>')
_DECORATION = re.compile(
    r'<a class="headerlink"[^>]*>[^<]*</a>| title="[\w.]*"(?=>)| docutils literal notranslate(?=">)'
)
_NEW_COPY = "Get a new copy of the documentation."


def read_html_manual(folder: Path, origin: str = "path", location: str = "") -> Snapshot:
    """Read a folder that holds objects.inv and the pages that it lists."""
    provenance = describe(html_release(folder), origin, location or str(folder))
    listings = read_inventory(_read(folder, "objects.inv"))
    slugs = manual_slugs(listings)
    listings += _general_index(folder)
    return Snapshot(provenance, slugs, _pages(folder, slugs), on_pages(listings, slugs))


def html_release(folder: Path) -> str:
    """The exact release. The inventory's header has only X.Y."""
    if b"\n# Project: Python\n" not in _read(folder, "objects.inv")[:100]:
        raise SourceError(f"{folder} is not the Python manual.", "Index other documentation with `stdlore add`.")
    for name, pattern in (("_static/documentation_options.js", r"VERSION: *['\"]"), ("index.html", r"<title>[^<]*?")):
        if (folder / name).is_file() and (match := re.search(f"{pattern}({RELEASE})", _text(folder, name))):
            return match[1]
    raise SourceError(f"Neither index.html nor _static/ in {folder} names a Python 3 release.", _NEW_COPY)


def describe(release: str, origin: str, location: str) -> Provenance:
    version = minor_version(release)
    base_url = f"https://docs.python.org/{version}/"
    return Provenance(PYTHON, version, release, origin, location, base_url, LICENCE)


def manual_slugs(inventory: Iterable[Listing]) -> frozenset[str]:
    """The pages to index. Redirect stubs and pages made from templates are not in the inventory."""
    documents = (listing.slug for listing in inventory if listing.role == "std:doc")
    return frozenset(slug for slug in documents if not _LEFT_OUT.fullmatch(slug))


def manual_page(slug: str, body: str) -> Page:
    return Page(slug, "sphinx", _DECORATION.sub("", "".join(_STYLED_TEXT.split(body))).strip())


def on_pages(listings: Iterable[Listing], slugs: frozenset[str]) -> list[Listing]:
    return [listing for listing in listings if listing.slug in slugs]


def _general_index(folder: Path) -> list[Listing]:
    files = list(folder.glob("genindex-all.html")) or sorted(folder.glob("genindex*.html"))
    return [listing for file in files for listing in read_general_index(_text(folder, file.name))]


def _pages(folder: Path, slugs: frozenset[str]) -> Iterator[Page]:
    for slug in sorted(slugs):
        html = _text(folder, f"{slug}.html")
        start = _MAIN.search(html)
        end = html.find(_MAIN_END, start.end()) if start else -1
        if start is None or end < 0:
            raise SourceError(f"{slug}.html in {folder} is cut short, or is not a page of the manual.", _NEW_COPY)
        yield manual_page(slug, html[start.end() : end])


def _text(folder: Path, name: str) -> str:
    return _read(folder, name).decode("utf-8", "replace").replace("\r\n", "\n")


def _read(folder: Path, name: str) -> bytes:
    path = folder / name
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise SourceError(f"{name!r} leads outside {folder}.", _NEW_COPY)
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise SourceError(f"{path} is larger than {MAX_PAGE_BYTES >> 20} MB.", _NEW_COPY)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise SourceError(f"The manual is incomplete: could not read {name!r} ({error}).", _NEW_COPY) from error
