"""What a crawler needs to know about a page, from one parse and without converting it."""

import hashlib
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.model import Media
from stdlore.readers import mediawiki
from stdlore.readers.content import find_content
from stdlore.readers.generators import DOCUSAURUS, MARKDOWN, MEDIAWIKI, SPHINX, Generator, generator_of
from stdlore.readers.links import absolute
from stdlore.readers.parsing import attribute, classes_of, parse_untrusted, text_of
from stdlore.readers.tags import HEADINGS
from stdlore.text import printable

Role = Literal["content", "empty", "shell", "redirect", "generated", "meta"]

SHELL_CHARS = 100
"""A page with a script, a place for it to write, and less text than this is waiting for the script."""

_MOUNTS = "#root, #app, #__next, #__nuxt, #__docusaurus, #swagger-ui, redoc, app-root, [data-reactroot], noscript"
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_SPHINX_MADE = re.compile(r"/_modules/|/(?:genindex(?:-[^/]*)?|[a-z]+-modindex)(?:\.html|/)?$")
_NOT_FOUND = re.compile(r"/404(?:\.html|/)?$")
_TITLED_VERSION = re.compile(r"\sv?(\d+(?:\.\w+)+[\w+-]*) (?:documentation|manual|docs)$", re.IGNORECASE)


class Survey(NamedTuple):
    generator: str
    role: Role
    """`generated` is an index, a search page or a source listing. `meta` is a wiki page that is no article."""
    title: str
    links: tuple[str, ...]
    """Absolute and without fragments, in the page's order, navigation included."""
    digest: str
    """Equal for pages whose content has the same text, and empty for one that has none."""
    canonical: str
    language: str
    alternates: Mapping[str, str]
    redirect: str
    version: str
    namespace: int | None
    article: str


def survey(body: str, media: Media, url: str = "") -> Survey:
    """Raises `SourceError` for a page that is past the readers' limits."""
    if media == "markdown":
        from stdlore.readers.markdown import markdown_tree

        return _survey(markdown_tree(body), MARKDOWN, url)
    tree = parse_untrusted(body)
    return _survey(tree, generator_of(tree), url)


def _survey(tree: LexborHTMLParser, generator: Generator, url: str) -> Survey:
    base = absolute(url, attribute(tree.css_first("base[href]"), "href"))
    wiki = mediawiki.settings(tree) if generator is MEDIAWIKI else {}
    redirect = _refresh_target(tree, base)
    role = "redirect" if redirect else _stated_role(tree, generator, url, wiki)
    scripted = tree.css_first("script") is not None
    mounted = scripted and tree.css_first(_MOUNTS) is not None
    facts = {
        "links": _links(tree, base),
        "canonical": _address(base, tree.css_first("link[rel=canonical i]")),
        "language": attribute(tree.root, "lang").lower(),
        "alternates": _alternates(tree, base),
        "version": _version(tree),
        "namespace": mediawiki.namespace(tree) if generator is MEDIAWIKI else None,
    }
    content = find_content(tree, generator)
    text = text_of(content.node)
    return Survey(
        generator=generator.name,
        role=role or _seen_role(content.node, text, generator, scripted, mounted),
        title=printable(text_of(content.node.css_first("h1")).rstrip("¶#\uf0c1") or content.title)[:300],
        digest=text and hashlib.blake2b(f"{content.title if wiki else ''}{text}".encode(), digest_size=16).hexdigest(),
        redirect=redirect,
        article=str(wiki.get("wgPageName", "")),
        **facts,
    )


def _stated_role(tree: LexborHTMLParser, generator: Generator, url: str, wiki: dict) -> Role | None:
    path = url.partition("?")[0]
    if generator is MEDIAWIKI:
        if mediawiki.namespace(tree) or not mediawiki.is_article_view(tree, wiki):
            return "meta"
        return "redirect" if mediawiki.is_redirect(tree, wiki) else None
    listing = generator is DOCUSAURUS and _is_docusaurus_list(classes_of(tree.root))
    made = generator is SPHINX and _SPHINX_MADE.search(path)
    missing = generator.meta and generator is not SPHINX and _NOT_FOUND.search(path)
    return "generated" if listing or made or missing else None


def _is_docusaurus_list(classes: list[str]) -> bool:
    blog_list = "plugin-blog" in classes and "blog-post-page" not in classes
    return blog_list or any(name.startswith(("docs-tags-", "search-page-")) for name in classes)


def _seen_role(content: LexborNode, text: str, generator: Generator, scripted: bool, mounted: bool) -> Role:
    if generator.generated and content.css_first(generator.generated) is not None:
        return "generated"
    structured = any(map(text_of, content.css(f"pre, {HEADINGS}")[:5]))
    if mounted and len(text) < SHELL_CHARS and not structured and generator is not MEDIAWIKI:
        return "shell"
    if text:
        return "content"
    return "shell" if scripted and not generator.meta else "empty"


def _links(tree: LexborHTMLParser, base: str) -> tuple[str, ...]:
    nodes = tree.css("a[href], area[href], frame[src], link[rel=next], link[rel=prev]")
    paths = dict.fromkeys((node.attrs.get("href") or node.attrs.get("src") or "").partition("#")[0] for node in nodes)
    schemes = ("http://", "https://", "file:") if base.startswith("file:") else ("http://", "https://")
    urls = (absolute(base, path) for path in paths if path)
    return tuple(dict.fromkeys(url for url in urls if url.startswith(schemes)))


def _address(base: str, link: LexborNode | None) -> str:
    href = attribute(link, "href")
    return href and absolute(base, href)


def _alternates(tree: LexborHTMLParser, base: str) -> dict[str, str]:
    links = tree.css("link[rel=alternate i][hreflang][href]")
    return {attribute(link, "hreflang").lower(): _address(base, link) for link in links}


def _meta(tree: LexborHTMLParser, name: str) -> str:
    return attribute(tree.css_first(f'meta[name="{name}" i]'), "content")


def _refresh_target(tree: LexborHTMLParser, base: str) -> str:
    """One inside `noscript` is a fallback, and one that waits long reloads a page that has something to say."""
    meta = tree.css_first("meta[http-equiv=refresh i]:not(noscript *)")
    refresh = _REFRESH.match(attribute(meta, "content")[:4000])
    return absolute(base, refresh[2]) if refresh and int(refresh[1]) <= 10 else ""


def _version(tree: LexborHTMLParser) -> str:
    titles = (text_of(tree.css_first("title")), attribute(tree.css_first("a[accesskey=h], link[rel=home]"), "title"))
    titled = (match[1] for title in titles if (match := _TITLED_VERSION.search(title[-100:])))
    stated = (_meta(tree, name) for name in ("docsearch:version", "docusaurus_version"))
    return next((version for version in (*titled, *stated) if re.fullmatch(r"v?\d[\w.+-]{0,40}", version)), "")
