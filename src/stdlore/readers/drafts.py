"""Entries while they are being read, and what is worked out once they are whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from stdlore.model import Entry, Example, Note, Passage
from stdlore.text import first_sentence, without_links

OPEN_ENDED = 7
"""The level of a definition that any heading closes."""
PASSAGE_CHARS = 1200

_WORDS = re.compile(r"\w+")
_USED_WORDS = re.compile(r"(?<=[.@=])\w+|\b\w++(?=[(.\[])")  # Called or reached, not just mentioned.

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
    summary: str = ""
    """Left empty, it is the first sentence of prose."""
    start: int = 0
    end: int = 0
    blocks: list[Block] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


def finish_entries(drafts: list[Draft], markdown: str) -> tuple[Entry, ...]:
    _adopt_examples(drafts)
    _share_descriptions(drafts)
    return tuple(_freeze(draft, markdown) for draft in drafts)


def _freeze(draft: Draft, markdown: str) -> Entry:
    head = (draft.kind, draft.anchor, draft.title, draft.parent, draft.start, draft.end, draft.signatures)
    summary = draft.summary or _summary(draft.blocks)
    return Entry(*head, summary, tuple(draft.notes), tuple(draft.examples), _passages(draft, markdown))


def _summary(blocks: list[Block]) -> str:
    """The first sentence of prose, passing over a setting's default and running on from a bare "Optional."."""
    paragraphs = (block.text for block in blocks if block.role == "prose")
    prose = next(paragraphs, "")
    if prose.startswith("Default:") and ". " not in prose:
        prose = next(paragraphs, prose)
    prose = without_links(prose[:2000]).replace("\n", " ")
    first = first_sentence(prose)
    return f"{first} {first_sentence(prose[len(first) + 1 :])}" if prose.partition(" ")[0] == first != prose else first


def _passages(draft: Draft, markdown: str) -> tuple[Passage, ...]:
    """At least one, so that an entry with no text is still found by its title."""
    runs: list[list[Block]] = []
    for whole in draft.blocks:
        if whole.role == "frame":
            continue
        for block in _pieces(whole, markdown) if whole.end - whole.start > 2 * PASSAGE_CHARS else (whole,):
            if runs and block.end - runs[-1][0].start <= PASSAGE_CHARS and not _apart(runs[-1][-1], block):
                runs[-1].append(block)
            else:
                runs.append([block])
    return tuple(map(_passage, runs)) or (Passage(draft.start, draft.start, ""),)


def _pieces(block: Block, markdown: str) -> Iterator[Block]:
    """A long block, cut after a line, else a sentence, else a word."""
    start = block.start
    while start < block.end:
        end = min(start + PASSAGE_CHARS, block.end)
        if end < block.end:
            breaks = (markdown.rfind(gap, start + PASSAGE_CHARS // 4, end) + 1 for gap in ("\n", ". ", " ", "。", ","))
            end = next(filter(None, breaks), end)
        yield Block(start, end, markdown[start:end], block.role)
        start = end


def _apart(before: Block, after: Block) -> bool:
    """Whether more than a blank line with its margin lies between two blocks."""
    return after.start - before.end > 12


def _passage(run: list[Block]) -> Passage:
    texts = [text if role == "code" or "](" not in text else without_links(text) for _, _, text, role in run]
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
    words = _WORDS if alone else _USED_WORDS
    uses = [block for block in run if block.role == "code" and name in words.findall(block.text)]
    if uses and uses[0] in run[:4]:
        definition.end = run[-1].end if alone else uses[-1].end


def _share_descriptions(drafts: list[Draft]) -> None:
    """Of bare signatures in a row, the last is followed by the text that describes them all."""
    for following, draft in pairwise(reversed(drafts)):
        bare = draft.level == following.level == OPEN_ENDED and len(draft.blocks) == 1
        if bare and draft.parent == following.parent and following.end > following.blocks[0].end:
            draft.end = following.end
