"""Small sites for tests, written in a line."""

import zlib

from loopback import Reply

from stdlore.store.catalog import Catalog


def page(title, *links, text="", lang="en", head=""):
    menu = "".join(f'<a href="{link}">Menu</a>' for link in links)
    body = f"<nav>{menu}</nav><main><h1>{title}</h1><p>{text or f'All about {title}.'}</p></main>"
    return f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def book(count, root="/docs/"):
    """A start page that links to p0, p1 and so on."""
    pages = {f"{root}p{number}.html": page(f"Page {number}") for number in range(count)}
    return {root: page("Home", *pages), **pages}


def sitemap(*addresses, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    items = "".join(f"<{inner}><loc>{address}</loc></{inner}>" for address in addresses)
    return (
        f'<?xml version="1.0"?><{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{outer}>'.encode()
    )


def inventory(*lines, project="Acme", version="1.0"):
    head = f"# Sphinx inventory version 2\n# Project: {project}\n# Version: {version}\n# The rest is in zlib.\n"
    return head.encode() + zlib.compress("".join(f"{line}\n" for line in lines).encode())


def typed(body, media):
    return Reply(body.encode() if isinstance(body, str) else body, headers={"Content-Type": media})


def slugs(source="acme"):
    return Catalog().docsets(source)[-1].slugs()


def contents(source="acme"):
    docset = Catalog().docsets(source)[-1]
    return list(docset.snapshot().pages), docset.listings(), [docset.text(place) for place in docset.pages()]
