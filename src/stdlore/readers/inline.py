"""Inline HTML to one line of Markdown."""

import re
from collections.abc import Callable, Iterable

from selectolax.lexbor import LexborNode

from stdlore.readers.links import Links
from stdlore.readers.tags import BLOCK_TAGS
from stdlore.text import code_span

SILENT_TAGS = frozenset({"script", "style", "svg", "template", "noscript", "button", "iframe", "select", "-comment"})
MAX_URL_CHARS = 80

_CODE_TAGS = frozenset({"code", "tt", "kbd", "samp", "pre"})
_MARKS = {"em": "*", "i": "*", "var": "*", "cite": "*", "dfn": "*", "strong": "**", "b": "**", "del": "~~", "s": "~~"}
_TYPOGRAPHY = {
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "…": "...",
    "\xa0": " ",
    "\xad": "",
    "\u200b": "",
    "\ufeff": "",
}.items()
_ODD_SPACE = re.compile(r"[^\S \xa0]")
_PERMALINKS = frozenset({"¶", "#", "§", "🔗", "↩", "↩\ufe0e", "↑", "\uf0c1"})
# Links that Sphinx and CPython repeat on hundreds of entries, and references that name their own target.
_BOILERPLATE = frozenset({"Availability", "auditing event", "Stable ABI", "Limited API", "Unstable API"})
_SELF_NAMING = re.compile(r"\*{0,3}(?:(?:PEP|RFC) \d|(?:bpo|gh|CVE|CWE)[- ]\d|(?:Lib|Modules|Include|Tools)/)", re.I)


class Inline:
    """Converts inline content, and reports each id that it meets."""

    def __init__(self, links: Links, on_anchor: Callable[[str], None]) -> None:
        self._links = links
        self._on_anchor = on_anchor

    def inside(self, node: LexborNode) -> str:
        return _one_line(self._join(node.iter(True))).replace("\xa0", " ")

    def line(self, nodes: Iterable[LexborNode]) -> str:
        return _one_line(self._join(nodes)).replace("\xa0", " ")

    def anchors_within(self, node: LexborNode) -> None:
        for marked in node.css("[id]"):
            self._on_anchor(marked.id or "")

    def _join(self, nodes: Iterable[LexborNode]) -> str:
        pieces: list[str] = []
        after_code = False
        for node in nodes:
            piece = node.text_content
            if piece is not None:
                if after_code and piece in {"-", "+"} and _joins_keys(node):
                    pieces[-1] = f"{pieces[-1][:-1]}{piece}`"
                    continue
                pieces.append(piece if piece.isascii() else _straighten(piece))
                after_code = False
            elif piece := self._element(node):
                if after_code and piece[0] == "`" and piece[1:2] not in "`":  # Spans that touch would read as one.
                    pieces[-1], piece = pieces[-1][:-1], piece[1:]
                pieces.append(piece)
                after_code = piece[-1] == "`" != piece[-2:-1]
        return "".join(pieces)

    def _element(self, node: LexborNode) -> str:
        tag = node.tag
        if anchor := node.id:
            self._on_anchor(anchor)
        if tag == "a":
            return self._link(node)
        if tag in _CODE_TAGS:
            code = node.text()
            return code_span(code.strip() or " ") if code else ""
        if tag in SILENT_TAGS:
            return ""
        if tag in _MARKS:
            return _emphasise(self._join(node.iter(True)), _MARKS[tag])
        if tag == "span":
            return self._span(node)
        if tag == "br":
            return " "
        if tag == "img":
            return _image(node.attrs.get("alt") or "")
        text = self._join(node.iter(True))
        if tag == "sup" and text.strip() and text[0] not in "[(":
            return f"^{text}" if text.isalnum() else f"^({text})"
        return f" {text} " if tag in BLOCK_TAGS else text

    def _span(self, node: LexborNode) -> str:
        classes = node.attrs.get("class")
        if classes == "section-number":
            return ""
        text = self._join(node.iter(True))
        return f" ({text.strip()})" if classes == "classifier" else text

    def _link(self, node: LexborNode) -> str:
        attributes = node.attributes
        classes, href = attributes.get("class") or "", attributes.get("href")
        if "name" in attributes:
            self._on_anchor(attributes["name"] or "")
        if "headerlink" in classes:
            return ""
        text = self._join(node.iter(True))
        label = text.strip()
        if not href or not label or "footnote-reference" in classes or "toc-backref" in classes:
            return text
        if label in _PERMALINKS and "#" in href:
            return ""
        if "footnote-ref" in classes:
            return f"[{label.strip('[]')}]"
        linked = self._linked(label if label.isprintable() else _one_line(label), href)
        return text if linked is label else text.replace(label, linked, 1)

    def _linked(self, label: str, href: str) -> str:
        target, url = self._links.follow(href, label)
        if target:
            return label if _stands_alone(label, target) else f"[{label}]({target})"
        if _SELF_NAMING.match(label):
            return label.replace("**", "")
        if not url or label[0] == "`" or len(url) > MAX_URL_CHARS or url.rstrip("/").endswith(label.rstrip("/")):
            return label
        return f"{label} ({url})"


def _stands_alone(label: str, target: str) -> bool:
    """Whether a link's text is enough to look it up by: an API name, a glossary term, a footnote mark."""
    anchor = target.partition("#")[2]
    return (
        (label[0] == "`" == label[-1] and label.count("`") == 2 and anchor != "")
        or anchor.startswith("term-")
        or anchor.rpartition(".")[2] == label.strip("*").rpartition(".")[2] != ""
        or label in _BOILERPLATE
        or label.isdigit()
    )


def _joins_keys(mark: LexborNode) -> bool:
    """Whether a mark stands between two keys of one chord, such as Ctrl-Z."""
    return all(side is not None and side.tag == "kbd" for side in (mark.prev, mark.next))


def _one_line(text: str) -> str:
    """No-break spaces stay: they are left only in code, where Sphinx writes them for spaces that count."""
    text = text.replace("\n", " ").strip()
    if not text.isprintable():
        text = _ODD_SPACE.sub(" ", text)
    while "  " in text:
        text = text.replace("  ", " ")
    return text


def _straighten(text: str) -> str:
    for fancy, plain in _TYPOGRAPHY:
        if fancy in text:
            text = text.replace(fancy, plain)
    return text


def _emphasise(text: str, mark: str) -> str:
    core = text.strip()
    if not core or core[0] == "`" == core[-1]:
        return text
    if "*" in core or core[0] == "_":  # Stars around `*args` or `__init__` would garble them.
        plain = len(core.split()) > 1 or "`" in core or core[-1] == "*" != core
        return text if plain else text.replace(core, code_span(core), 1)
    return text.replace(core, f"{mark}{core}{mark}", 1)


def _image(alt: str) -> str:
    alt = _one_line(_straighten(alt))
    return f"(image: {alt})" if " " in alt else ""
