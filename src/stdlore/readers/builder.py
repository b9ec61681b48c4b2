"""Collects Markdown blocks into a `Document`, recording structure as the reader goes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from stdlore.model import Document, Entry, Example, Link, Name, Note, Passage
from stdlore.text import code_span, fenced, first_sentence, printable, without_links

PASSAGE_CHARS = 1200

Role = Literal["prose", "aside", "code", "frame"]
"""Prose may give the summary. Asides and code are searched too. Frames (headings, menus) are only read."""


class Block(NamedTuple):
    start: int
    end: int
    text: str
    role: Role


@dataclass(slots=True)
class Draft:
    """An entry that is still being read. `level` is 0 for a definition, which no heading can close."""

    kind: str
    anchor: str
    title: str
    parent: int | None
    level: int
    signatures: tuple[str, ...] = ()
    start: int = 0
    end: int = 0
    blocks: list[Block] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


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
        self._pending.append(anchor)

    def heading(self, level: int, markdown: str, anchor: str = "") -> None:
        """Start a section. The first top heading is the page's own."""
        title = plain_title(markdown)
        if level == 1 and len(self._drafts) == 1 and not self.current.title:
            self.current.title = title
        else:
            while self.current.level >= level:
                self._close()
            anchor = anchor or next(iter(self._pending), "") or self._invent_anchor(title)
            self._push(Draft("section", anchor, title, self._open[-1], level))
        self.block(f"{'#' * level} {markdown}", "frame")

    @contextmanager
    def entry(self, kind: str, title: str, anchor: str, signatures: Sequence[str] = ()) -> Iterator[None]:
        """The blocks added inside this context make one definition, term or field."""
        depth = len(self._open)
        anchor = anchor or self._invent_anchor(title)
        self._push(Draft(kind, anchor, printable(title), self._open[-1], 0, tuple(map(printable, signatures))))
        yield
        while len(self._open) > depth:
            self._close()

    def signatures(self, signatures: Iterable[str]) -> None:
        """Head a definition with its signatures."""
        marks = "#" * min(6, max(3, len(self._open)))
        self.block("\n".join(f"{marks} {code_span(signature)}" for signature in signatures), "frame")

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
        if not markdown:
            return
        markdown = printable(markdown)
        if self._size:
            self._write(f"\n{self._margin.rstrip()}\n" if self._gap is None else self._gap)
        start, draft = self._size, self.current
        self._write(self._with_margins(markdown))
        self._gap = self._first_margin = None
        if not draft.blocks:
            draft.start = start
        draft.blocks.append(Block(start, self._size, markdown, role))
        self._place_anchors()

    def code(self, code: str, language: str = "") -> None:
        self.block(fenced(code, language), "code")
        block = self.current.blocks[-1]
        self.current.examples.append(Example(language, block.start, block.end))

    def note(self, note: Note) -> None:
        self.current.notes.append(note)

    def finish(self, title: str, links: Iterable[Link] = (), categories: Iterable[str] = ()) -> Document:
        """`title` serves a page that has no top heading."""
        self._place_anchors()
        while self._open:
            self._close()
        page = self._drafts[0]
        page.start, page.title = 0, page.title or printable(title)
        _adopt_examples(self._drafts)
        entries = tuple(map(_freeze, self._drafts))
        return Document("".join(self._pieces), entries, self._anchors, tuple(self.names), tuple(links), (*categories,))

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._size += len(text)

    def _with_margins(self, markdown: str) -> str:
        if not self._margin:
            return markdown
        first = self._margin if self._first_margin is None else self._first_margin
        return first + markdown.replace("\n", "\n" + self._margin)

    def _push(self, draft: Draft) -> None:
        draft.start = self._size
        self._anchors.setdefault(draft.anchor, len(self._drafts))
        self._open.append(len(self._drafts))
        self._drafts.append(draft)

    def _close(self) -> None:
        self._drafts[self._open.pop()].end = self._size

    def _place_anchors(self) -> None:
        for anchor in self._pending:
            self._anchors.setdefault(anchor, self._open[-1])
        self._pending.clear()

    def _invent_anchor(self, title: str) -> str:
        anchor = "-".join(re.findall(r"[\w.]+", title.lower()))[:80] or "section"
        return f"{anchor}-{len(self._drafts)}" if anchor in self._anchors else anchor


def plain_title(markdown: str) -> str:
    return printable(without_links(markdown)).replace("`", "")


def _freeze(draft: Draft) -> Entry:
    prose = next((block.text for block in draft.blocks if block.role == "prose"), "")
    summary = first_sentence(without_links(prose[:2000]).replace("\n", " "))
    head = (draft.kind, draft.anchor, draft.title, draft.parent, draft.start, draft.end, draft.signatures)
    return Entry(*head, summary, tuple(draft.notes), tuple(draft.examples), tuple(_passages(draft)))


def _passages(draft: Draft) -> Iterator[Passage]:
    """At least one, so that an entry with no text is still found by its title."""
    run: list[Block] = []
    for block in draft.blocks:
        if block.role == "frame":
            continue
        if run and (block.end - run[0].start > PASSAGE_CHARS or _apart(run[-1], block)):
            yield _passage(run)
            run = []
        run.append(block)
    yield _passage(run) if run else Passage(draft.start, draft.start, "")


def _apart(before: Block, after: Block) -> bool:
    """Whether more than a blank line with its margin lies between two blocks."""
    return after.start - before.end > 12


def _passage(run: list[Block]) -> Passage:
    texts = (block.text if block.role == "code" else without_links(block.text) for block in run)
    return Passage(run[0].start, run[-1].end, "\n".join(texts))


def _adopt_examples(drafts: list[Draft]) -> None:
    """Stretch each definition over the examples of it that follow in its section."""
    siblings: dict[int, list[Draft]] = {}
    for draft in drafts:
        if draft.signatures and draft.parent is not None and not drafts[draft.parent].signatures:
            siblings.setdefault(draft.parent, []).append(draft)
    for parent, definitions in siblings.items():
        blocks = drafts[parent].blocks
        position = 0
        for definition, following in zip(definitions, [*definitions[1:], None], strict=True):
            run = []
            while position < len(blocks) and (following is None or blocks[position].start < following.start):
                if blocks[position].start >= definition.end:
                    run.append(blocks[position])
                position += 1
            _adopt(definition, run, alone=len(definitions) == 1)


def _adopt(definition: Draft, run: list[Block], alone: bool) -> None:
    name = definition.title.rpartition(".")[2]
    uses = [block for block in run if block.role == "code" and name in re.findall(r"\w+", block.text)]
    if uses and uses[0] in run[:4]:
        definition.end = run[-1].end if alone else uses[-1].end
