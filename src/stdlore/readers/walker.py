"""Walks a page's HTML blocks and feeds them to a `DocumentBuilder`."""

import re
from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from stdlore.readers.builder import DocumentBuilder, Role
from stdlore.readers.inline import Inline
from stdlore.readers.links import Links
from stdlore.readers.parsing import attribute
from stdlore.readers.tags import BLOCK_TAGS

BlockReader = Callable[["Walker", LexborNode, list[str]], None]
"""Reads one element, given its classes."""

_NO_SUMMARY = ("**Source code", "*Return value:", "*Part of the", "*Thread safety", "Bases: ")
_MISTAKABLE = re.compile(r"#{1,6} |~~~|```++[^`]*+$")  # For a heading or a fence.


class Rules(NamedTuple):
    """How elements are read. A class outranks a tag, and an element with no rule is only a container."""

    tags: Mapping[str, BlockReader]
    classes: Mapping[str, BlockReader]


class Walker:
    def __init__(self, builder: DocumentBuilder, links: Links, rules: Rules, wrappers: Container[int] = ()) -> None:
        """`wrappers` are the `mem_id`s of inline elements that hold blocks."""
        self.builder = builder
        self.inline = Inline(links, builder.anchor)
        self.role: Role = "prose"
        self.subject: LexborNode | None = None
        """What a version note here concerns, when that is not the whole entry."""
        self._tags, self._classes = rules
        self._wrappers = wrappers
        self._lead = ""

    def flow(self, parent: LexborNode) -> None:
        """Read a container's children. Inline content between blocks makes paragraphs."""
        run: list[LexborNode] = []
        for node in parent.iter(True):
            if node.is_text_node:
                if run or not node.is_empty_text_node:
                    run.append(node)
            elif node.tag in BLOCK_TAGS or node.mem_id in self._wrappers:
                if run:
                    self.paragraph(self.inline.line(run))
                    run = []
                self.block(node)
            else:
                run.append(node)
        if run:
            self.paragraph(self.inline.line(run))

    def flow_as(self, node: LexborNode, role: Role, subject: LexborNode | None) -> None:
        before = self.role, self.subject
        self.role, self.subject = role, subject
        self.flow(node)
        self.flush_lead()
        self.role, self.subject = before

    def block(self, node: LexborNode) -> None:
        attributes, classes = node.attributes, []
        if attributes:
            if anchor := attributes.get("id"):
                self.builder.anchor(anchor)
            classes = (attributes.get("class") or "").split()
            for name in classes:
                if name in self._classes:
                    return self._classes[name](self, node, classes)
        return self.by_tag(node, classes)

    def by_tag(self, node: LexborNode, classes: list[str]) -> None:
        tag = node.tag or ""
        if tag == "p" and node.mem_id not in self._wrappers:
            self.paragraph(self.inline.inside(node))
        elif tag in self._tags:
            self._tags[tag](self, node, classes)
        else:
            if tag == "a":
                self.builder.anchor(attribute(node, "name"))
            self.flow(node)

    def paragraph(self, text: str) -> None:
        if not text:
            return
        if self._lead:
            text, self._lead = self._lead + text, ""
        role = "aside" if self.role == "prose" and text.startswith(_NO_SUMMARY) else self.role
        self.builder.block("\\" + text if text[0] in "#~`" and _MISTAKABLE.match(text) else text, role)

    def lead(self, markdown: str) -> None:
        """Start the next paragraph with a title or a term."""
        self.flush_lead()
        self._lead = markdown

    def flush_lead(self) -> None:
        """Give a lead a line of its own, when no paragraph comes for it to run into."""
        if self._lead:
            lead, self._lead = self._lead, ""
            self.builder.block(lead.rstrip(), "frame" if self.role == "frame" else "aside")


def run_in(term: str) -> str:
    """A term, to run into the first paragraph of its description."""
    term = term.rstrip(": ")
    return term and (f"{term}: " if "*" in term or "`" in term else f"**{term}:** ")
