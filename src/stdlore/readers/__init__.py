"""Pages to documents: one reader for each medium."""

from collections.abc import Container

from stdlore.errors import SourceError
from stdlore.model import Document, Page
from stdlore.readers.html import read_html
from stdlore.readers.links import Links


def read(page: Page, slugs: Container[str] = (), base_url: str = "") -> Document:
    """Read one page. `slugs` are the pages of its docset: only links to those are printed."""
    try:
        return read_html(page, Links(page, slugs, base_url))
    except RecursionError:
        raise SourceError(f"The page {page.slug} nests its elements too deeply to be read.") from None
