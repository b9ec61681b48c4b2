"""Rewrites what themes and scripts do in many ways (code lines, tabs, formulas) into plain HTML."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.readers.content import drop
from stdlore.readers.generators import Generator
from stdlore.readers.parsing import attribute, text_of
from stdlore.readers.tags import BLOCK_TAGS, HEADINGS

_LINE_NUMBERS = """pre :is(.linenos, .lineno, .line-number, .line-numbers-rows, .gutter, button), td.linenos, td.gutter,
    .linenodiv, a[id*=__codelineno]:empty"""


def repair(tree: LexborHTMLParser, content: LexborNode, generator: Generator) -> None:
    for selector, name in generator.recast.items():
        for node in content.css(selector):
            node.attrs["class"] = name
    _plain_code(content)
    _plain_formulas(content)
    _label_tabs(tree, content)
    _wrap_strays(tree, content)
    if generator.prepare:
        generator.prepare(content)


def wrappers(content: LexborNode) -> set[int]:
    """The elements around a block. An inline one is read as a block, unless it is a card that links to a page."""
    found = {content.mem_id}
    cards = {link.mem_id for link in content.css("a[href]:has(h2, h3, h4, p):not(:has(pre))") if _is_short(link)}
    for block in content.css(f"p, pre, table, ul, ol, dl, .rubric, {HEADINGS}"):
        node = block.parent
        while node is not None and node.mem_id not in found and block.mem_id != content.mem_id:
            found.add(node.mem_id)
            node = node.parent
    return (found - cards) | {title.mem_id for title in content.css("span.rubric")}


def _is_short(node: LexborNode) -> bool:
    return len(text_of(node)) < 300


def _plain_code(content: LexborNode) -> None:
    drop(content, _LINE_NUMBERS)
    for line in content.css("pre [id*=__span-]"):
        del line.attrs["id"]
    for line in content.css("pre .token-line"):  # An empty one may hold both a newline and a break.
        line.replace_with(line.text().rstrip("\n") + "\n")
    for alternative in content.css("pre > code[class*=language-] + code[class*=language-]"):
        alternative.insert_before("\n")
    for line_break in content.css("pre br"):
        line_break.replace_with("\n")
    for line in reversed(content.css("pre div")):
        if not line.text().endswith("\n"):
            line.insert_child("\n")


def _plain_formulas(content: LexborNode) -> None:
    """MathML and pictures of formulas carry their TeX."""
    drop(content, ".katex-html, .mwe-math-element img")
    for formula in content.css("math, img.math, .math > p > img"):
        tex = text_of(formula.css_first("annotation")) or attribute(formula, "alttext") or attribute(formula, "alt")
        if tex:
            formula.replace_with(f"\\({tex}\\)")


def _label_tabs(tree: LexborHTMLParser, content: LexborNode) -> None:
    """Show every panel, each under its tab's label."""
    controls = content.css("[role=tablist], input[type=radio]")
    groups = {control.parent.mem_id: control.parent for control in controls if control.parent is not None}
    for group in groups.values():
        labels, panels = _tabs_of(group)
        if not labels or len(labels) != len(panels):
            continue
        for label, panel in zip(labels, panels, strict=True):
            title = tree.create_node("p")
            title.attrs["class"] = "rubric"
            title.insert_child(attribute(label, "title") or text_of(label))
            panel.insert_before(title, move=True)
            label.decompose(recursive=False)


def _tabs_of(group: LexborNode) -> tuple[list[LexborNode], list[LexborNode]]:
    """Labels and panels are children of the group, or each sit in one wrapper."""
    labels, panels = [], []
    for child in group.iter():
        if inner := [
            node for node in (child, *child.iter()) if node.tag == "label" or attribute(node, "role") == "tab"
        ]:
            labels += inner
        elif child.tag in BLOCK_TAGS:
            panels.append(child)
    if len(panels) == 1 and len(labels) > 1:
        panels = [panel for panel in panels[0].iter() if panel.tag in BLOCK_TAGS]
    return labels, panels


def _wrap_strays(tree: LexborHTMLParser, content: LexborNode) -> None:
    """Browsers show what stands directly in a list, so it gets an item."""
    for parent in content.css("ul, ol, dl"):
        members = {"dt", "dd", "div"} if parent.tag == "dl" else {"li"}
        item = None
        for child in list(parent.iter(True)):
            if child.tag in members:
                item = child if child.tag in {"li", "dd"} else None
            elif not (child.is_empty_text_node or child.is_comment_node):
                if item is None:
                    child.insert_before(item := tree.create_node("dd" if parent.tag == "dl" else "li"), move=True)
                item.insert_child(child, move=True)
