"""Reads descriptions of Python objects: signatures, and docstrings in any of the usual styles."""

from collections.abc import Sequence

from stdlore.model import Document, Name, Note, Page
from stdlore.readers.builder import DocumentBuilder
from stdlore.readers.links import Links
from stdlore.readers.python.description import Description, from_body
from stdlore.readers.python.docstrings import write_docstring
from stdlore.text import code_span, printable

_MOST_OVERLOADS = 12


def read_python(page: Page, links: Links) -> Document:
    return document_of(from_body(page.body))


def document_of(descriptions: Sequence[Description]) -> Document:
    """The first description is the page's own object, and the others are its members."""
    builder, (own, *members) = DocumentBuilder(), descriptions
    if own.kind == "module":
        builder.anchor(own.name)
        builder.heading(1, code_span(own.name))
        _write(builder, own, members)
    else:
        _define(builder, own, members)
    return builder.finish(own.name)


def _define(builder: DocumentBuilder, described: Description, members: Sequence[Description] = ()) -> None:
    signatures = described.signatures or [described.name]
    with builder.entry(described.kind, described.name, described.name, signatures):
        builder.signatures(signatures)
        _write(builder, described, members)


def _write(builder: DocumentBuilder, described: Description, members: Sequence[Description]) -> None:
    names = (described.name, *described.aliases)
    builder.names += [Name(printable(name), f"py:{described.kind}", described.name) for name in names]
    if described.deprecated:
        builder.block(f"**Deprecated:** {described.deprecated}", "aside")
        builder.note(Note("deprecated", "", "", printable(described.deprecated)))
    write_docstring(builder, described.docstring)
    if described.bases:
        builder.block(f"Bases: {', '.join(map(code_span, described.bases))}", "frame")
    if overloads := described.overloads:
        shown = (
            f"The first {_MOST_OVERLOADS} of {len(overloads)} overloads" if overloads[_MOST_OVERLOADS:] else "Overloads"
        )
        lines = (f"- {code_span(overload)}" for overload in overloads[:_MOST_OVERLOADS])
        builder.block("\n".join([f"**{shown}:**", "", *lines]), "frame")
    for member in members:
        _define(builder, member)
