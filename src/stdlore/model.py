"""The records that cross the seams: sources give a `Snapshot`, readers turn each `Page` into a `Document`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

PYTHON = "python"
"""The source name of the CPython manual."""

Media = Literal["sphinx", "html", "markdown", "python"]
NoteKind = Literal["added", "changed", "deprecated", "soft-deprecated", "removed", "availability"]
Watch = Callable[[str, int, int | None], None]
"""Is told of a long job's stage, and how many steps of how many are done."""


def label_of(source: str, version: str) -> str:
    return f"Python {version}" if source == PYTHON else f"{source} {version}".rstrip()


class Page(NamedTuple):
    """One page as its source gave it. A docset keeps these, so that it can be indexed again offline."""

    slug: str
    media: Media
    body: str
    url: str = ""
    """Where the page is published. Relative links resolve against it, else against `slug`."""


class Listing(NamedTuple):
    """A name that a source lists outside its pages: a line of objects.inv, or an entry of the general index."""

    text: str
    role: str
    """`py:function`, `c:macro`, `std:label`, `std:term` and so on, or `index`."""
    slug: str
    anchor: str


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a docset holds and where it came from."""

    source: str
    version: str
    release: str
    origin: str
    """How it was obtained: git, archive, system, path, web, installed."""
    location: str = ""
    """The address or path that it was read from, without credentials."""
    base_url: str = ""
    """`base_url + slug + ".html"` is the address of a page that has no `url` of its own."""
    licence: str = ""
    partial: bool = False
    details: Mapping[str, str] = field(default_factory=dict)
    """Whatever its source needs to tell whether the docset is current, or to refresh it."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Everything that goes into one docset. `pages` is read once, so it may be a generator."""

    provenance: Provenance
    slugs: frozenset[str]
    pages: Iterable[Page]
    listings: Iterable[Listing] = ()


class Note(NamedTuple):
    """A version or availability note. `text` is Markdown, without the "Changed in version 3.8:" lead."""

    kind: NoteKind
    version: str
    removal: str
    text: str


class Example(NamedTuple):
    """A fenced code block, by its span in the document."""

    language: str
    start: int
    end: int


class Passage(NamedTuple):
    """A run of an entry's own blocks, for search. `text` has no link targets."""

    start: int
    end: int
    text: str


class Entry(NamedTuple):
    """A span of a document that can be read alone. Entries nest, and the first is the whole page."""

    kind: str
    """page, section, term, field, or an API kind: class, function, method, option, envvar, macro and so on."""
    anchor: str
    title: str
    """The heading, or an API object's qualified name."""
    parent: int | None
    start: int
    end: int
    signatures: tuple[str, ...]
    summary: str
    notes: tuple[Note, ...]
    examples: tuple[Example, ...]
    passages: tuple[Passage, ...]


class Name(NamedTuple):
    """A name that the page itself gives to one of its entries, as a `Listing` does from outside."""

    text: str
    role: str
    anchor: str


class Link(NamedTuple):
    """A link to a page of the same docset."""

    slug: str
    anchor: str
    text: str


class Document(NamedTuple):
    """A page as Markdown, with the structure that the reader saw."""

    markdown: str
    entries: tuple[Entry, ...]
    anchors: Mapping[str, int]
    """Every id on the page, to the index of the entry that holds it."""
    names: tuple[Name, ...]
    links: tuple[Link, ...]
    categories: tuple[str, ...]
