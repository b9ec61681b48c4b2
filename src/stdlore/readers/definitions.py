"""Definition lists: API objects, glossary terms, and terms with their descriptions."""

from collections.abc import Iterator
from contextlib import contextmanager

from selectolax.lexbor import LexborNode

from stdlore.model import Name
from stdlore.readers import sphinx
from stdlore.readers.builder import plain_title
from stdlore.readers.parsing import attribute, text_of
from stdlore.readers.walker import Walker, run_in
from stdlore.text import code_span

Definition = tuple[list[LexborNode], list[LexborNode]]
"""The terms of a definition, and the elements that describe them."""


def read_list(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    for terms, bodies in definitions_of(walker, node):
        _definition(walker, terms, bodies, classes)


def read_site_list(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """Some projects, such as Django, describe an object after its definition rather than inside it."""
    for terms, bodies in definitions_of(walker, node):
        if terms and terms[0].id and sphinx.is_signature(terms[0]) and not any(map(text_of, bodies)):
            kind, signatures, names = _declare(walker, terms, classes)
            walker.builder.open_ended_entry(kind, names[0].text, names[0].anchor, signatures)
            _head(walker, terms + bodies, signatures)
        else:
            _definition(walker, terms, bodies, classes)


def definitions_of(walker: Walker, node: LexborNode) -> Iterator[Definition]:
    terms, bodies = [], []
    for child in _members(walker, node):
        if child.tag != "dt":
            bodies.append(child)
        elif bodies:
            yield terms, bodies
            terms, bodies = [child], []
        else:
            terms.append(child)
    if terms or bodies:
        yield terms, bodies


def describe(walker: Walker, bodies: list[LexborNode]) -> None:
    """Read the description of the entry that has just been opened."""
    for body in bodies:
        walker.builder.anchor(body.id or "")
        walker.flow_as(body, "prose", None)


def plain_definition(walker: Walker, terms: list[LexborNode], bodies: list[LexborNode], classes: list[str]) -> None:
    walker.lead(run_in(", ".join(walker.inline.line([term]) for term in terms)))
    role = "aside" if "field-list" in classes and walker.role == "prose" else walker.role
    for body in bodies:
        walker.builder.anchor(body.id or "")
        walker.flow_as(body, role, terms[0] if terms else None)
    walker.flush_lead()


def _members(walker: Walker, node: LexborNode) -> Iterator[LexborNode]:
    """HTML allows a `div` around each definition."""
    for child in node.iter():
        if child.tag == "div" and child.css_first("dt, dd") is not None:
            walker.builder.anchor(child.id or "")
            yield from _members(walker, child)
        elif child.is_element_node:
            yield child


def _definition(walker: Walker, terms: list[LexborNode], bodies: list[LexborNode], classes: list[str]) -> None:
    if terms and sphinx.is_signature(terms[0]):
        _api_object(walker, terms, bodies, classes)
    elif terms and attribute(terms[0], "id").startswith("term-"):
        _glossary_term(walker, terms, bodies)
    else:
        plain_definition(walker, terms, bodies, classes)


@contextmanager
def api_entry(walker: Walker, definition: Definition, classes: list[str]) -> Iterator[None]:
    """Read an object that has an id. Blocks added inside this context complete its description."""
    terms, bodies = definition
    kind, signatures, names = _declare(walker, terms, classes)
    with walker.builder.entry(kind, names[0].text, names[0].anchor, signatures):
        _head(walker, terms, signatures)
        describe(walker, bodies)
        yield


def _api_object(walker: Walker, terms: list[LexborNode], bodies: list[LexborNode], classes: list[str]) -> None:
    if any(term.id for term in terms):
        with api_entry(walker, (terms, bodies), classes):
            return
    _, signatures, _ = _declare(walker, terms, classes)
    # Nothing can refer to it, so it stays a part of the entry around it.
    for term in terms:
        walker.inline.anchors_within(term)
    walker.builder.block("\n".join(f"**{code_span(signature)}**" for signature in signatures), "aside")
    for body in bodies:
        walker.flow_as(body, walker.role, terms[0])


def _declare(walker: Walker, terms: list[LexborNode], classes: list[str]) -> tuple[str, list[str], list[Name]]:
    """An object's kind, its signatures, and the names of those that have an id."""
    walker.flush_lead()
    domain, kind = sphinx.object_kind(classes, terms[0])
    signatures = [sphinx.signature(term.text()) for term in terms]
    names = [sphinx.object_name(domain, kind, *pair) for pair in zip(terms, signatures, strict=True) if pair[0].id]
    walker.builder.names += names
    return kind, signatures, names


def _head(walker: Walker, nodes: list[LexborNode], signatures: list[str]) -> None:
    for node in nodes:
        walker.inline.anchors_within(node)
    walker.builder.signatures(signatures)


def _glossary_term(walker: Walker, terms: list[LexborNode], bodies: list[LexborNode]) -> None:
    walker.flush_lead()
    labels = [walker.inline.line([term]) for term in terms]
    names = [Name(plain_title(label), "std:term", term.id or "") for label, term in zip(labels, terms, strict=True)]
    walker.builder.names += [name for name in names if name.anchor]
    with walker.builder.entry("term", names[0].text, names[0].anchor):
        walker.builder.block(f"### {', '.join(labels)}", "frame")
        describe(walker, bodies)
