"""Collects Markdown blocks into a `Document`, recording structure as the reader goes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from stdlore.model import Document, Example, Link, Name, Note
from stdlore.readers.drafts import OPEN_ENDED, Block, Draft, Role, finish_entries
from stdlore.text import code_span, fenced, printable, shorten, without_links

__all__ = ["DocumentBuilder", "Role", "plain_title"]

MAX_TITLE_CHARS = 300


class DocumentBuilder:
    def __init__(self) -> None:
        self.names: list[Name] = []
        self._drafts = [Draft("page", "", "", None, level=0)]
        self._open = [0]
        self._anchors = {"": 0}
        self._pending: list[str] = []
        self._pieces: list[str] = []
        self._size = 0
        self._margin = ""
        self._first_margin: str | None = None
        self._gap: str | None = None

    @property
    def current(self) -> Draft:
        return self._drafts[self._open[-1]]

    def anchor(self, anchor: str) -> None:
        """Record an id. It belongs to the entry of the next block."""
        self._pending.append(_clean(anchor))

    def awaits(self, anchor: str) -> bool:
        """Whether an id was recorded since the last block."""
        return anchor in self._pending

    def name(self, text: str, role: str) -> None:
        """Give the current entry a name to be looked up by."""
        self.names.append(Name(text, role, self.current.anchor))

    def heading(self, level: int, markdown: str, anchor: str = "") -> None:
        """Start a section. The first top heading is the page's own."""
        title = plain_title(markdown)
        if level == 1 and len(self._drafts) == 1 and not self.current.title:
            self.current.title = title
        else:
            while self.current.level >= level:
                self._close()
            anchor = self.free_anchor(anchor or next(reversed(self._pending), ""), title)
            self._push(Draft("section", anchor, title, self._open[-1], level))
        self.block(f"{'#' * level} {markdown}", "frame")

    @contextmanager
    def entry(self, kind: str, title: str, anchor: str, signatures: Sequence[str] = ()) -> Iterator[None]:
        """The blocks added inside this context make one definition, term or field."""
        self._define(kind, title, anchor, signatures, level=0)
        depth = len(self._open)
        yield
        while len(self._open) >= depth:
            self._close()

    def open_ended_entry(self, kind: str, title: str, anchor: str, signatures: Sequence[str]) -> None:
        """Start a definition that has no body, so that the blocks up to the next heading or definition are its own."""
        self._define(kind, title, anchor, signatures, level=OPEN_ENDED)

    def signatures(self, signatures: Iterable[str]) -> None:
        """Head a definition with its signatures."""
        self.labels(map(code_span, signatures))

    def labels(self, labels: Iterable[str]) -> None:
        """Head a definition with lines of Markdown."""
        marks = "#" * min(6, max(3, len(self._open)))
        self.block("\n".join(f"{marks} {label}" for label in labels), "frame")

    @contextmanager
    def indented(self, first: str, rest: str) -> Iterator[None]:
        """Put `first` before the next line and `rest` before the others, as a list item or a quote does."""
        margin, first_margin, size = self._margin, self._first_margin, self._size
        self._first_margin = (margin if first_margin is None else first_margin) + first
        self._margin += rest
        if self._gap is None:
            self._gap = f"\n{margin.rstrip()}\n"
        yield
        self._margin = margin
        self._first_margin = first_margin if self._size == size else None
        self._gap = None

    def tighten(self) -> None:
        """Put no blank line before the next block."""
        self._gap = "\n"

    def block(self, markdown: str, role: Role = "prose") -> None:
        if not markdown.isprintable():
            markdown = printable(markdown)
        if not markdown:
            return
        written = self._with_margins(markdown) if self._margin else markdown
        gap = (self._gap or f"\n{self._margin.rstrip()}\n") if self._size else ""
        self._pieces += gap, written
        start = self._size + len(gap)
        self._size = start + len(written)
        self._gap = self._first_margin = None
        draft = self._drafts[self._open[-1]]
        if not draft.blocks:
            draft.start = start
        draft.blocks.append(Block(start, self._size, markdown, role))
        if self._pending:
            self._place_anchors()

    def code(self, code: str, language: str = "") -> None:
        self.block(fenced(_clean(code), language), "code")
        block = self.current.blocks[-1]
        self.current.examples.append(Example(language, block.start, block.end))

    def free_anchor(self, anchor: str, title: str) -> str:
        """`anchor` if it is there and no entry has it, else one made from the title."""
        if anchor and anchor not in self._anchors:
            return anchor
        anchor = "-".join(re.findall(r"[\w.]+", title.lower()))[:80] or "section"
        return f"{anchor}-{len(self._drafts)}" if anchor in self._anchors else anchor

    def note(self, note: Note) -> None:
        self.current.notes.append(note)

    def finish(self, title: str, links: Iterable[Link] = (), categories: Iterable[str] = ()) -> Document:
        """`title` serves a page that has no top heading."""
        self._place_anchors()
        while self._open:
            self._close()
        page = self._drafts[0]
        page.start, page.title = 0, page.title or plain_title(title)
        markdown = "".join(self._pieces)
        entries = finish_entries(self._drafts, markdown)
        names = tuple(name if "".join(name).isprintable() else Name(*map(printable, name)) for name in self.names)
        return Document(markdown, entries, self._anchors, names, tuple(links), tuple(map(printable, categories)))

    def _define(self, kind: str, title: str, anchor: str, signatures: Sequence[str], level: int) -> None:
        if signatures and self.current.level == OPEN_ENDED:
            self._close()
        title = shorten(_clean(title), MAX_TITLE_CHARS)
        anchor = anchor or self.free_anchor("", title)
        self._push(Draft(_clean(kind), anchor, title, self._open[-1], level, tuple(map(_clean, signatures))))

    def _with_margins(self, markdown: str) -> str:
        first = self._margin if self._first_margin is None else self._first_margin
        return first + markdown.replace("\n", "\n" + self._margin)

    def _push(self, draft: Draft) -> None:
        draft.start, draft.anchor = self._size, _clean(draft.anchor)
        self._anchors.setdefault(draft.anchor, len(self._drafts))
        self._open.append(len(self._drafts))
        self._drafts.append(draft)

    def _close(self) -> None:
        self._drafts[self._open.pop()].end = self._size

    def _place_anchors(self) -> None:
        for anchor in self._pending:
            self._anchors.setdefault(anchor, self._open[-1])
        self._pending.clear()


def plain_title(markdown: str) -> str:
    return shorten(_clean(without_links(markdown)).replace("`", ""), MAX_TITLE_CHARS)


def _clean(text: str) -> str:
    return text if text.isprintable() else printable(text)
