"""Pages to documents: one reader for each medium."""

from collections.abc import Container

from stdlore.errors import SourceError
from stdlore.model import Document, Page
from stdlore.readers.html import read_html, read_manual_page
from stdlore.readers.limits import too_deep
from stdlore.readers.links import Links


def read(page: Page, slugs: Container[str] = (), base_url: str = "") -> Document:
    """Read one page. `slugs` are the pages of its docset: only links to those are printed."""
    try:
        return _read(page, Links(page, slugs, base_url))
    except (SourceError, RecursionError) as error:
        refusal = error if isinstance(error, SourceError) else too_deep()
        raise SourceError(f"Could not read {page.slug}. {refusal.message}", refusal.next_step) from None


def _read(page: Page, links: Links) -> Document:
    if page.media == "python":
        from stdlore.readers.python import read_python

        return read_python(page, links)
    if page.media == "markdown":
        from stdlore.readers.markdown import read_markdown

        return read_markdown(page, links)
    return read_manual_page(page, links) if page.media == "sphinx" else read_html(page, links)
