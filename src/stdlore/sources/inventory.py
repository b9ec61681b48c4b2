"""The names that a Sphinx build lists outside its pages: objects.inv and the general index."""

import re
import zlib
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.errors import SourceError
from stdlore.model import Listing

MAX_INVENTORY_BYTES = 64 * 2**20

IndexEntry = tuple[str, str, str]
"""A term, its subterm or "", and the address that it points at."""

_WRITTEN_ENTRY = re.compile(r"#index-\d+$")
_QUALIFIER = re.compile(r"\([^()]*\)")
_QUALIFIED = re.compile(r" \([^()]*\)$")
_LONG_GAP = re.compile(r"\s{3,}")


def read_inventory(data: bytes) -> list[Listing]:
    """Every line of an objects.inv. A slug is the line's path, unquoted and without `.html`."""
    from sphobjinv import p_data

    # sphobjinv's pattern is quadratic in a run of blanks.
    lines = (p_data.match(_LONG_GAP.sub("  ", line)) for line in _inflate(data).split("\n"))
    return [
        _listing(line["name"], f"{line['domain']}:{line['role']}", _expand(line["uri"], line["name"]))
        for line in lines
        if line
    ]


def read_general_index(html: str) -> list[Listing]:
    """The entries of a genindex page that an author wrote. Those made for API objects repeat the inventory."""
    items = LexborHTMLParser(html).css("table.indextable td > ul > li")
    return index_listings(entry for item in items for entry in _entries(item))


def index_listings(entries: Iterable[IndexEntry]) -> list[Listing]:
    """Spell index entries one way, whether they were read from a page or came from Sphinx itself."""
    written = (entry for entry in entries if _WRITTEN_ENTRY.search(entry[2]))
    return list(dict.fromkeys(_listing(_spell(term, subterm), "index", uri) for term, subterm, uri in written))


def _inflate(data: bytes) -> str:
    *header, packed = data.split(b"\n", 4)
    if len(header) < 4 or header[0].strip() != b"# Sphinx inventory version 2":
        raise SourceError("objects.inv is not a version 2 Sphinx inventory.", "Get a new copy of the documentation.")
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(packed, MAX_INVENTORY_BYTES)
    except zlib.error as error:
        raise SourceError(f"objects.inv is damaged ({error}).", "Get a new copy of the documentation.") from error
    if not inflater.eof:
        raise SourceError(
            f"objects.inv is cut short, or expands past {MAX_INVENTORY_BYTES >> 20} MB.",
            "Get a new copy of the documentation.",
        )
    return plain.decode("utf-8", "replace")


def _expand(uri: str, name: str) -> str:
    return uri[:-1] + name if uri.endswith("$") else uri


def _listing(text: str, role: str, uri: str) -> Listing:
    path, _, anchor = uri.partition("#")
    return Listing(text, role, unquote(path).removesuffix(".html"), unquote(anchor))


def _entries(item: LexborNode) -> Iterator[IndexEntry]:
    term, uris = _label_and_links(item)
    yield from ((term, "", uri) for uri in uris)
    for subitem in item.css("li li"):
        subterm, uris = _label_and_links(subitem)
        yield from ((term, subterm, uri) for uri in uris)


def _label_and_links(item: LexborNode) -> tuple[str, list[str]]:
    links = [child for child in item.iter() if child.tag == "a"]
    label = links[0].text() if links else item.text(deep=False)
    return label.strip(), [link.attrs.get("href") or "" for link in links]


def _spell(term: str, subterm: str) -> str:
    # A page folds "* (asterisk)" and "* (star)" into the first, with "(star)" as its subterm.
    if _QUALIFIER.fullmatch(subterm):
        return f"{_QUALIFIED.sub('', term)} {subterm}"
    return f"{term}; {subterm}" if subterm else term
