"""What a site and a folder have in common: which files are pages, their text, and the inventory's header."""

import re

from selectolax.lexbor import LexborHTMLParser

from stdlore.errors import SourceError
from stdlore.model import Media

MAX_PAGE_BYTES = 20 * 2**20

SPHINX_FILES = re.compile(r"(?:^|/)_(?:modules|sources|static|images|downloads)/")

_HTML, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".mdx", ".markdown")
_VERSION = re.compile(r"v?(\d[\w.+-]{0,39})", re.ASCII)


def media_of(name: str) -> Media | None:
    return "html" if name.lower().endswith(_HTML) else "markdown" if name.lower().endswith(_MARKDOWN) else None


def decode(data: bytes, media: Media) -> str:
    """HTML by its byte-order mark or its own declaration; Markdown as UTF-8."""
    if media == "html":  # As plain text, so that no tree is built.
        data = LexborHTMLParser(data, encoding=True, is_fragment=True, fragment_tag="plaintext").raw_html
    return data.decode("utf-8-sig", errors="replace")


def check_text(text: str) -> str:
    if "\0" in text[:200]:
        raise SourceError("It is not UTF-8 text: it has NUL bytes.", "Save it as UTF-8.")
    return text


def inventory_header(inventory: bytes) -> tuple[str, str]:
    """The project and the version that an objects.inv states."""
    lines = [line.partition(":")[2].strip() for line in inventory[:600].decode(errors="replace").split("\n")]
    project, version = [*lines, "", "", ""][1:3]
    return project[:100], stated_version(version)


def stated_version(text: str) -> str:
    """A version that is fit to name a docset. mkdocstrings writes 0.0.0 for none."""
    match = _VERSION.fullmatch(text.strip())
    return match[1] if match and match[1].strip("0.") else ""
