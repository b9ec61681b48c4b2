"""The blocks that every generator has: headings, code, lists, quotes, titles and admonitions."""

import re
from itertools import chain, islice

from selectolax.lexbor import LexborNode

from stdlore.readers.parsing import attribute, lineage
from stdlore.readers.walker import Walker
from stdlore.text import fenced, without_links

_LANGUAGE = re.compile(r"(?:^| )(?:(?:mw-)?highlight-(?:lang-|source-)?|language-|lang-|sourceCode )([\w+#-]{1,30})")
_LANGUAGES = {"python3": "python", "default": "python", "py": "python", "py3": "python", "none": "text"}
_LANGUAGES["shell-session"] = "console"
_LEVELS = frozenset("123456")
_NAME_HEADING = re.compile(r"#+ (?:`(-{0,2}[A-Za-z_$][\w.:-]*)(?:\([^`]*\))?`|([A-Za-z][a-zA-Z\d]*_[\w.]+)(?:\(.*\))?)")


def section(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    walker.flush_lead()
    if text := without_links(walker.inline.inside(node)):
        stated = attribute(node, "aria-level")
        level = int(stated if stated in _LEVELS else (node.tag or "h6")[1])
        walker.builder.heading(level, text, _heading_anchor(walker, node))


def named_section(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """Where no inventory lists a setting or a function, a heading that is its name makes it findable."""
    section(walker, node, classes)
    written = walker.builder.current.blocks
    if written and (name := _NAME_HEADING.fullmatch(written[-1].text[:300])):
        walker.builder.name(name[1] or name[2], "std:field")


def code(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    walker.flush_lead()
    walker.inline.anchors_within(node)
    if not (text := "\n".join(map(str.rstrip, node.text().split("\n"))).strip("\n")):
        return
    language = _language(node, text)
    if walker.role == "frame":
        walker.builder.block(fenced(text, language), "frame")
    else:
        walker.builder.code(text, language)


def items(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    walker.flush_lead()
    ordered, start = node.tag == "ol", attribute(node, "start")
    first = int(start) if start.isdecimal() and len(start) < 9 else 1
    nested, subject = node.parent is not None and node.parent.tag == "li", walker.subject
    for position, item in enumerate(node.iter()):
        if "toctree-l2" in attribute(item, "class"):
            break
        if position or nested:
            walker.builder.tighten()
        marker = f"{first + position}. " if ordered else "- "
        with walker.builder.indented(marker, " " * len(marker)):
            walker.subject = item
            walker.block(item)
            walker.flush_lead()
    walker.subject = subject


def quote(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """Sphinx makes a quote of anything that is indented, so only plain text is shown as one."""
    if node.css_first("dl, pre, table, ul, ol") is not None:
        walker.flow(node)
    else:
        with walker.builder.indented("> ", "> "):
            walker.flow(node)


def title(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """A bold line that starts no section."""
    if text := walker.inline.inside(node).replace("**", ""):
        walker.lead(f"**{text}**")
    walker.flush_lead()


def admonition(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    with walker.builder.indented("> ", "> "):
        walker.flow_as(node, "frame" if walker.role == "frame" else "aside", walker.subject)


def admonition_title(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    text = walker.inline.inside(node).replace("**", "").rstrip(":")
    walker.lead(text and f"**{text.capitalize() if text.isalpha() and text.islower() else text}:** ")


def frame(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """Text that is read but not searched, since it repeats what stands elsewhere."""
    walker.flow_as(node, "frame", walker.subject)


def _heading_anchor(walker: Walker, node: LexborNode) -> str:
    """The id that the page's own permalink uses, else the heading's, else that of the section which it opens."""
    last, parent = node.last_child, node.parent
    permalink = attribute(last, "href").removeprefix("#") if attribute(last, "class") == "headerlink" else ""
    if permalink and walker.builder.awaits(permalink):
        return permalink
    opens_section = parent is not None and (parent.tag == "section" or attribute(parent, "class") == "section")
    return node.id or (attribute(parent, "id") if opens_section else "")


def _language(pre: LexborNode, text: str) -> str:
    """Read from the class of the `pre`, its `code` or a wrapper, which is seven levels up around numbered lines."""
    for node in chain([pre.last_child], islice(lineage(pre), 8)):
        if match := _LANGUAGE.search(attribute(node, "class")):
            language = _LANGUAGES.get(match[1], match[1])
            return "pycon" if language == "python" and text.startswith(">>> ") else language
    return "mermaid" if attribute(pre, "class") == "mermaid" else "text"
