"""Inline HTML to one line of Markdown."""

import re
from collections.abc import Callable, Iterable

from selectolax.lexbor import LexborNode

from stdlore.readers.links import Links
from stdlore.text import code_span

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hgroup hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul
    """.split()  # noqa: SIM905
)
SILENT_TAGS = frozenset({"script", "style", "svg", "template", "noscript", "button", "iframe", "select", "-comment"})
MAX_URL_CHARS = 80

_CODE_TAGS = frozenset({"code", "tt", "kbd", "samp", "pre"})
_MARKS = {"em": "*", "i": "*", "var": "*", "cite": "*", "dfn": "*", "strong": "**", "b": "**", "del": "~~", "s": "~~"}
_SPACE = re.compile(r"[ \t\r\n\f]+")
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\xa0": " ", "\xad": None, "\u200b": None}
)
# Links that Sphinx and CPython repeat on hundreds of entries, and references that name their own target.
_BOILERPLATE = frozenset({"Availability", "auditing event", "Stable ABI", "Limited API", "Unstable API"})
_SELF_NAMING = re.compile(r"\**(?:(?:PEP|RFC) \d|(?:bpo|gh|CVE|CWE)[- ]\d|(?:Lib|Modules|Include|Tools)/)", re.I)


class Inline:
    """Converts inline content, and reports each id that it meets."""

    def __init__(self, links: Links, on_anchor: Callable[[str], None]) -> None:
        self._links = links
        self._on_anchor = on_anchor

    def inside(self, node: LexborNode) -> str:
        return self.line(node.iter(include_text=True))

    def line(self, nodes: Iterable[LexborNode]) -> str:
        return self._join(nodes).strip()

    def anchors_within(self, node: LexborNode) -> None:
        for marked in node.css("[id]"):
            self._on_anchor(marked.id or "")

    def _join(self, nodes: Iterable[LexborNode]) -> str:
        pieces: list[str] = []
        after_space = False
        for node in nodes:
            tag = node.tag
            piece = _prose(node.text_content or "") if tag == "-text" else self._element(node, tag or "")
            if after_space:
                piece = piece.lstrip(" ")
            if piece:
                pieces.append(piece)
                after_space = piece[-1] == " "
        return "".join(pieces)

    def _element(self, node: LexborNode, tag: str) -> str:
        if tag in SILENT_TAGS:
            return ""
        attributes = node.attributes
        if anchor := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self._on_anchor(anchor)
        if tag in _CODE_TAGS:
            code = _SPACE.sub(" ", node.text()).replace("\xa0", " ")
            return code_span(code.strip() or code) if code else ""
        classes = attributes.get("class") or ""
        if "headerlink" in classes or classes == "section-number":
            return ""
        if tag == "br":
            return " "
        if tag == "img":
            return _image(attributes.get("alt") or "")
        text = self._join(node.iter(include_text=True))
        if tag == "a":
            return self._link(text, attributes.get("href"), classes)
        if tag in _MARKS:
            return _emphasise(text, _MARKS[tag])
        if tag == "sup" and text and text[0] not in "[(":
            return f"^{text}" if text.isalnum() else f"^({text})"
        return f" {text} " if tag in BLOCK_TAGS else text

    def _link(self, text: str, href: str | None, classes: str) -> str:
        label = text.strip()
        if not href or not label or "footnote-reference" in classes or "toc-backref" in classes:
            return text
        target, url = self._links.follow(href, label)
        if target:
            return text if _stands_alone(label, target) else text.replace(label, f"[{label}]({target})", 1)
        if _SELF_NAMING.match(label):
            return text.replace("**", "")
        if not url or label[0] == "`" or len(url) > MAX_URL_CHARS or url.rstrip("/").endswith(label.rstrip("/")):
            return text
        return text.replace(label, f"{label} ({url})", 1)


def _stands_alone(label: str, target: str) -> bool:
    """Whether a link's text is enough to look it up by: an API name, a glossary term, a footnote mark."""
    anchor = target.partition("#")[2]
    return (
        (label[0] == "`" == label[-1] and label.count("`") == 2 and bool(anchor))
        or anchor.startswith("term-")
        or anchor.rpartition(".")[2] == label.strip("*").rpartition(".")[2]
        or label in _BOILERPLATE
        or label.isdigit()
    )


def _prose(text: str) -> str:
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    return _SPACE.sub(" ", text) if "\n" in text or "  " in text or "\t" in text else text


def _emphasise(text: str, mark: str) -> str:
    core = text.strip()
    if not core or core[0] == "`" == core[-1]:
        return text
    if "*" in core or core[0] == "_":  # Stars around `*args` or `__init__` would garble them.
        return text if " " in core or "`" in core or core[-1] == "*" != core else text.replace(core, code_span(core), 1)
    return text.replace(core, f"{mark}{core}{mark}", 1)


def _image(alt: str) -> str:
    alt = _prose(alt).strip()
    return f"(image: {alt})" if " " in alt else ""
