"""Writes a docstring as Markdown. Text that fits no convention is kept as it is."""

import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterator

from stdlore.model import Note, NoteKind
from stdlore.readers.builder import DocumentBuilder, Role
from stdlore.readers.python.blocks import SECTIONS, Block, Lines, blocks, indented
from stdlore.readers.python.fields import Item, field_sections, google_item, numpy_item
from stdlore.readers.python.inline import inline
from stdlore.text import code_span, printable

MAX_DEPTH = 12

_VERSION_NOTES: dict[str, tuple[NoteKind, str]] = {
    "versionadded": ("added", "Added in version"),
    "versionchanged": ("changed", "Changed in version"),
    "versionremoved": ("removed", "Removed in version"),
    "deprecated": ("deprecated", "Deprecated since version"),
}
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "ipython", "math", "parsed-literal"}
_UNSEEN = {"comment", "image", "currentmodule", "module", "index", "testsetup", "testcleanup", "highlight"}
_NUMPY_LISTS = {"returns", "yields", "receives", "see also"}
_LOOKS_LIKE_CODE = re.compile(r"(?:from \S+ )?import |def |class |@|\$ |[\w.\[\]]+ ?[=(]|(?:with|for|async) .*:$")


def write_docstring(builder: DocumentBuilder, docstring: str) -> None:
    lines = [line.rstrip() for line in inspect.cleandoc(printable(docstring)).split("\n")]
    _Writer(builder).write(lines, "prose")


def opening_of(docstring: str) -> str:
    """The first paragraph, as one line of Markdown."""
    lines = [line.rstrip() for line in inspect.cleandoc(printable(docstring[:1500])).split("\n")]
    return next((_joined(block.body) for block in blocks(lines) if block.kind == "paragraph"), "")


class _Writer:
    def __init__(self, builder: DocumentBuilder) -> None:
        self._builder = builder
        self._depth = 0
        self._lead = ""
        """What goes before the next paragraph, such as a parameter's name."""

    def write(self, lines: Lines, role: Role = "aside") -> None:
        if self._depth >= MAX_DEPTH:
            self._code(lines, "text")
            return
        self._depth += 1
        before = Block("")
        for are_fields, run in itertools.groupby(blocks(lines), lambda block: block.kind == "field"):
            if are_fields:
                self._fields(list(run))
            for block in () if are_fields else run:
                self._block(block, before, role)
                before = block
        self._flush()
        self._depth -= 1

    def _block(self, block: Block, before: Block, role: Role) -> None:
        if block.kind == "paragraph":
            self._paragraph(block.body, role)
        elif block.kind == "quote":
            self._quote(block.body, before.body[-1] if before.kind == "paragraph" else "", role)
        elif block.kind == "code":
            self._code(block.body, block.head)
        elif block.kind == "directive":
            self._directive(block)
        elif block.kind == "item":
            self._item(Item("", block.body), block.head, tight=before.kind == "item")
        elif block.kind == "term":
            self._item(Item(code_span(block.head.strip("`")), block.body), "-", tight=before.kind == "term")
        elif block.kind == "table":
            self._flush()
            self._builder.block("\n".join(map(inline, block.body)), "aside")
        else:
            self._section(block)

    def _paragraph(self, lines: Lines, role: Role) -> None:
        text = re.sub(r"(?<=\S)::$", ":", _joined(lines)).removesuffix("::").rstrip()
        self._builder.block(f"{self._lead} {text}".strip(), role)
        self._lead = ""

    def _quote(self, lines: Lines, introduction: str, role: Role) -> None:
        first = next(filter(None, lines), "")
        if introduction.endswith("::") or _LOOKS_LIKE_CODE.match(first):
            self._code(lines, "pycon" if first.startswith(">>>") else "python")
        else:
            self.write(lines, role)

    def _code(self, lines: Lines, language: str) -> None:
        self._flush()
        if code := "\n".join(lines).strip("\n"):
            self._builder.code(code, language)

    def _directive(self, block: Block) -> None:
        name, body = block.head, list(itertools.dropwhile(re.compile(r":[\w-]+:(?: |$)").match, block.body))
        if name == "math":
            self._code([block.argument, *body], "math")
        elif name in _CODE:
            self._code(body, re.sub(r"\W.*", "", block.argument) or "python")
        elif name not in _UNSEEN:
            self._flush()
            self._admonition(name, block.argument, body)

    def _admonition(self, name: str, argument: str, body: Lines) -> None:
        label = "See also" if name == "seealso" else name.replace("-", " ").capitalize()
        if name in _VERSION_NOTES and argument[:1].isdigit():
            version, _, argument = argument.partition(" ")
            kind, lead = _VERSION_NOTES[name]
            label = f"{lead} {version}"
            self._builder.note(Note(kind, version, "", _joined([argument, *body])))
        lines = [argument.strip().removeprefix("- "), *body]
        self._lead = f"**{label}:**" if any(lines) else f"**{label}.**"
        with self._builder.indented("> ", "> "):
            self.write(lines)

    def _section(self, block: Block) -> None:
        self._title("Parameters" if block.head in ("Args", "Arguments") else inline(block.head))
        is_numpy = block.kind == "heading"
        if SECTIONS.fullmatch(block.head) or (is_numpy and block.head.lower() in _NUMPY_LISTS):
            numpy = functools.partial(numpy_item, is_see_also=block.head.lower() == "see also")
            self._definitions(block.body, numpy if is_numpy else google_item)
        elif block.head.lower().startswith(("example", "usage")):
            self._quote(block.body, "", "aside")
        else:
            self.write(block.body)

    def _definitions(self, lines: Lines, item_of: Callable[[str, Lines], Item | None]) -> None:
        """Entries that name something become a list, and any prose between them stays prose."""
        items = ((entry, item_of(*entry)) for entry in _entries(lines))
        for is_prose, run in itertools.groupby(items, lambda pair: pair[1] is None):
            entries = list(run)
            if is_prose:
                self.write([line for (head, body), _ in entries for line in (head, *(x and f"    {x}" for x in body))])
            self._list([item for _, item in entries if item])

    def _fields(self, fields: list[Block]) -> None:
        for title, items in field_sections(fields).items():
            self._title(title)
            self._list(items)

    def _list(self, items: list[Item]) -> None:
        for index, item in enumerate(items):
            self._item(item, "-", tight=index > 0)

    def _item(self, item: Item, marker: str, tight: bool) -> None:
        self._flush()
        if tight:
            self._builder.tighten()
        self._lead = f"{item.term}:" if item.term and any(item.body) else item.term
        with self._builder.indented(f"{marker} ", " " * (len(marker) + 1)):
            self.write(item.body)

    def _title(self, title: str) -> None:
        self._flush()
        self._builder.block(f"**{title.replace('**', '')}:**", "frame")

    def _flush(self) -> None:
        self._builder.block(self._lead, "aside")
        self._lead = ""


def _entries(lines: Lines) -> Iterator[tuple[str, Lines]]:
    """Each line at the margin, with the indented lines below it."""
    at = 0
    while at < len(lines):
        body, end = indented(lines, at + 1)
        if lines[at] or any(body):
            yield lines[at], [*body, ""] if any(body) or (end > at + 1) else []
        at = end


def _joined(lines: Lines) -> str:
    return inline(" ".join(filter(None, map(str.strip, lines))))
