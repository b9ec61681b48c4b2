"""Walks a page's HTML blocks and feeds them to a `DocumentBuilder`."""

from collections.abc import Iterator
from contextlib import contextmanager

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.model import Document, Name, NoteKind, Page
from stdlore.readers import sphinx
from stdlore.readers.builder import DocumentBuilder, Role, plain_title
from stdlore.readers.inline import BLOCK_TAGS, SILENT_TAGS, Inline
from stdlore.readers.links import Links
from stdlore.readers.tables import grid_of, rows_of
from stdlore.text import code_span, first_sentence, table_row, without_links

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_TITLE_CLASSES = frozenset({"admonition-title", "topic-title", "sidebar-title", "rubric", "caption"})
_NO_SUMMARY = ("**Source code", "*Return value:", "*Part of the", "*Thread safety")


def read_html(page: Page, links: Links) -> Document:
    tree = LexborHTMLParser(page.body)
    content = tree.css_first("[role=main]") or tree.body
    walker = Walker(links)
    if content is not None:
        walker.flow(content)
    title = tree.css_first("title")
    return walker.builder.finish(title.text().strip() if title else page.slug, links.found)


class Walker:
    def __init__(self, links: Links) -> None:
        self.builder = DocumentBuilder()
        self._inline = Inline(links, self.builder.anchor)
        self._role: Role = "prose"
        self._lead = ""
        self._subject: LexborNode | None = None

    def flow(self, parent: LexborNode) -> None:
        """Read a container's children. Inline content between blocks makes paragraphs."""
        run: list[LexborNode] = []
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if tag in BLOCK_TAGS:
                if run:
                    self._paragraph(self._inline.line(run))
                    run = []
                self._block(node, tag)
            elif run or not node.is_empty_text_node:
                run.append(node)
        if run:
            self._paragraph(self._inline.line(run))

    def _block(self, node: LexborNode, tag: str) -> None:
        attributes = node.attributes
        if anchor := attributes.get("id"):
            self.builder.anchor(anchor)
        classes = (attributes.get("class") or "").split()
        if classes and self._special(node, classes):
            return
        if tag == "p":
            self._paragraph(self._inline.inside(node))
        elif tag in _HEADINGS:
            self._heading(node, _HEADINGS[tag])
        elif tag == "pre":
            self._code(node)
        elif tag == "dl":
            self._definitions(node, classes)
        elif tag in {"ul", "ol"}:
            self._list(node, ordered=tag == "ol")
        elif tag == "table":
            self._table(node)
        elif tag == "blockquote" and node.css_first("dl, pre, table, ul, ol") is None:
            with self.builder.indented("> ", "> "):
                self.flow(node)
        elif tag not in SILENT_TAGS:
            self.flow(node)

    def _special(self, node: LexborNode, classes: list[str]) -> bool:
        """Read a block whose class gives it a meaning of its own, and say whether it was one."""
        if kind := sphinx.note_kind(classes):
            self._note(node, kind)
        elif not _TITLE_CLASSES.isdisjoint(classes):
            self._title(node, runs_in="admonition-title" in classes)
        elif "admonition" in classes:
            with self._as("aside"), self.builder.indented("> ", "> "):
                self.flow(node)
                self._flush_lead()
        elif "toctree-wrapper" in classes:
            with self._as("frame"):
                self.flow(node)
        elif "contents" in classes and node.css_first("p.topic-title, ul a.reference.internal") is not None:
            self._inline.anchors_within(node)
        elif "footnote" in classes and (label := node.css_first("span.label")) is not None:
            self._lead = label.text().strip() + " "
            for backlink in node.css("span.label, span.backrefs"):
                backlink.decompose()
            with self._as("aside"):
                self.flow(node)
        else:
            return False
        return True

    @contextmanager
    def _as(self, role: Role) -> Iterator[None]:
        before, self._role = self._role, role
        yield
        self._role = before

    @contextmanager
    def _about(self, subject: LexborNode | None) -> Iterator[None]:
        """Version notes inside this context concern `subject`, not the whole entry."""
        before, self._subject = self._subject, subject
        yield
        self._subject = before

    def _paragraph(self, text: str) -> None:
        if not text:
            return
        text, self._lead = self._lead + text, ""
        role = "aside" if self._role == "prose" and text.startswith(_NO_SUMMARY) else self._role
        self.builder.block("\\" + text if text.startswith(("# ", "## ", "~~~")) else text, role)

    def _title(self, node: LexborNode, runs_in: bool) -> None:
        self._flush_lead()
        if text := self._inline.inside(node).replace("**", ""):
            self._lead = f"**{text.rstrip(':')}:** " if runs_in else f"**{text}**"
        if not runs_in:
            self._flush_lead()

    def _flush_lead(self) -> None:
        """Give a title a line of its own, when no paragraph comes for it to run into."""
        lead, self._lead = self._lead, ""
        self.builder.block(lead.rstrip(), "frame" if self._role == "frame" else "aside")

    def _heading(self, node: LexborNode, level: int) -> None:
        self._flush_lead()
        text = without_links(self._inline.inside(node))
        parent = node.parent
        opens_section = parent is not None and (parent.tag == "section" or parent.attributes.get("class") == "section")
        if text:
            self.builder.heading(level, text, node.id or (parent and opens_section and parent.id) or "")

    def _code(self, node: LexborNode) -> None:
        self._flush_lead()
        self._inline.anchors_within(node)
        if code := node.text().strip("\n").rstrip():
            self.builder.code(code, sphinx.code_language(node, code))

    def _note(self, node: LexborNode, kind: NoteKind) -> None:
        self._flush_lead()
        entry = self.builder.current
        before = len(entry.blocks)
        with self._as("aside"):
            self.flow(node)
        note = sphinx.parse_note(kind, without_links("\n".join(block.text for block in entry.blocks[before:])))
        if self._subject is not None and not note.text:
            note = note._replace(text=first_sentence(" ".join(self._subject.text().split()), 80))
        self.builder.note(note)

    def _list(self, node: LexborNode, ordered: bool) -> None:
        self._flush_lead()
        start = node.attributes.get("start") or ""
        first = int(start) if start.isdecimal() and len(start) < 9 else 1
        nested = node.parent is not None and node.parent.tag == "li"
        for position, item in enumerate(node.iter()):
            if "toctree-l2" in (item.attributes.get("class") or ""):
                return
            if position or nested:
                self.builder.tighten()
            marker = f"{first + position}. " if ordered else "- "
            with self.builder.indented(marker, " " * len(marker)), self._about(item):
                self._block(item, item.tag or "")

    def _table(self, node: LexborNode) -> None:
        self._flush_lead()
        for caption in (child for child in node.iter() if child.tag == "caption"):
            self._title(caption, runs_in=False)
        if node.css_first("pre, dt[id], h1, h2, h3, h4") is not None:  # A Markdown cell holds one line.
            for row in rows_of(node):
                self._block(row, "tr")
            return
        grid = grid_of(node)
        width = max(map(len, grid), default=0)
        for position, row in enumerate(grid):
            cells = [self._cell(cell) for cell in row]
            if position:
                self.builder.tighten()
                self.builder.block(table_row(cells), "aside")
            else:
                self._table_head(cells + [""] * (width - len(cells)), row)

    def _table_head(self, cells: list[str], row: list[LexborNode | None]) -> None:
        rule = "|" + "---|" * len(cells)
        headed = all(cell is None or cell.tag == "th" for cell in row)
        lines = [table_row(cells), rule] if headed else [table_row([""] * len(cells)), rule, table_row(cells)]
        self.builder.block("\n".join(lines), "aside")

    def _cell(self, cell: LexborNode | None) -> str:
        if cell is None:
            return ""
        if cell.parent is not None and cell.parent.id:
            self.builder.anchor(cell.parent.id)
        return self._inline.line([cell])

    def _definitions(self, node: LexborNode, classes: list[str]) -> None:
        terms: list[LexborNode] = []
        for child in node.iter():
            if child.tag == "dt":
                terms.append(child)
            elif child.tag == "div":
                self._definitions(child, classes)
            else:
                self._definition(terms, child, classes)
                terms = []
        if terms:
            self._definition(terms, None, classes)

    def _definition(self, terms: list[LexborNode], body: LexborNode | None, classes: list[str]) -> None:
        if terms and sphinx.is_signature(terms[0]):
            self._api_object(terms, body, classes)
        elif terms and (terms[0].id or "").startswith("term-"):
            self._glossary_term(terms, body)
        else:
            self._flush_lead()
            self._lead = _bold(", ".join(self._inline.line([term]) for term in terms))
            with self._as("aside" if "field-list" in classes else self._role), self._about(terms[0] if terms else None):
                self._body(body)

    def _api_object(self, terms: list[LexborNode], body: LexborNode | None, classes: list[str]) -> None:
        self._flush_lead()
        domain, kind = sphinx.object_kind(classes)
        signatures = [sphinx.signature(term) for term in terms]
        names = [sphinx.object_name(domain, kind, *pair) for pair in zip(terms, signatures, strict=True) if pair[0].id]
        for term in terms:
            self._inline.anchors_within(term)
        if not names:  # Nothing can refer to it, so it stays a part of the entry around it.
            self.builder.block("\n".join(f"**{code_span(signature)}**" for signature in signatures), "aside")
            with self._about(terms[0]):
                self._body(body)
            return
        self.builder.names += names
        with self.builder.entry(kind, names[0].text, names[0].anchor, signatures), self._as("prose"), self._about(None):
            self.builder.signatures(signatures)
            self._body(body)

    def _glossary_term(self, terms: list[LexborNode], body: LexborNode | None) -> None:
        self._flush_lead()
        labels = [self._inline.line([term]) for term in terms]
        names = [Name(plain_title(label), "std:term", term.id or "") for label, term in zip(labels, terms, strict=True)]
        self.builder.names += names
        with self.builder.entry("term", names[0].text, names[0].anchor), self._about(None):
            self.builder.block(f"### {', '.join(labels)}", "frame")
            self._body(body)

    def _body(self, body: LexborNode | None) -> None:
        if body is not None:
            self._block(body, "dd")
        self._flush_lead()


def _bold(term: str) -> str:
    """A term, to run into the first paragraph of its description."""
    term = term.rstrip(": ")
    return term and (f"{term}: " if "*" in term or "`" in term else f"**{term}:** ")
