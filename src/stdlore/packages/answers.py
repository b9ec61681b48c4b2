"""Answers one name from an installed package's files, without the rest of the package."""

from collections.abc import Iterator
from typing import NamedTuple

from stdlore.errors import NotFoundError
from stdlore.model import Entry, label_of
from stdlore.packages.installed import Package, remembered
from stdlore.packages.misses import explain_miss
from stdlore.packages.outlines import member_names, outline
from stdlore.packages.static.describing import describe
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.project import distributions
from stdlore.project.modules import MAX_PARTS
from stdlore.readers.python import document_of
from stdlore.text import printable, sentences


class Answer(NamedTuple):
    name: str
    slug: str
    """The module or class that it is a member of, or its own name if it is one of those."""
    text: str
    entry: Entry
    note: str | None


class Standard(NamedTuple):
    """The name leads to the standard library, by an import or by inheritance."""

    name: str


def answer(package: Package, name: str, *, as_outline: bool = False) -> Answer | Standard:
    """A name that the package lacks is a `NotFoundError`, with near names."""
    python = package.environment.version
    try:
        return remembered(
            package.environment,
            (package.distribution, name, as_outline),
            lambda finder: _answer(Resolver(finder, python), package, name, as_outline),
        )
    except RecursionError:
        raise NotFoundError(f"`{name}` leads through too many imports or base classes to follow.") from None


def _answer(resolver: Resolver, package: Package, name: str, as_outline: bool) -> Answer | Standard:
    subject = resolver.find(name) if name.count(".") < MAX_PARTS else None
    if subject is None:
        raise explain_miss(resolver, package, ".".join(name.split(".")[:MAX_PARTS]))
    if subject.kind == "stdlib":
        return Standard(subject.name.removeprefix("builtins."))
    described = describe(resolver, subject, name)
    document, has_members = document_of([described]), subject.kind in {"module", "class"}
    members = (outline if as_outline else member_names)(resolver, subject, name) if has_members else ""
    text = members if members and as_outline else "\n\n".join(filter(None, [document.markdown, members]))
    note = sentences(*_origin(resolver, package, subject, name), _gap(subject, bool(described.docstring)))
    slug = name if has_members else name.rpartition(".")[0]
    return Answer(name, slug, printable(text), document.entries[-1], note and printable(note))


def _origin(resolver: Resolver, package: Package, subject: Object, name: str) -> Iterator[str]:
    if subject.name != name:
        holder = package.distribution
        if not holder.holds(subject.name):
            holder = distributions.owner(resolver.finder, subject.module.name)
        is_foreign = holder.info not in (None, package.distribution.info)
        yield f"Defined as `{subject.name}`" + (f" in {label_of(holder.name, holder.version)}." if is_foreign else ".")
    if subject.file:
        yield f"Source: `{subject.file}:{subject.line}`." if subject.line else f"Source: `{subject.file}`."


def _gap(subject: Object, has_docstring: bool) -> str | None:
    """What reading without running cannot tell."""
    if subject.kind == "module" and subject.binding.value:
        return f"The file could not be parsed: {subject.binding.value}."
    if subject.is_opaque:
        return "It is compiled or made at run time, and no stub describes it."
    if subject.file and subject.file.suffix == ".pyi" and not has_docstring:
        return "Only its stub could be read, which has no docstring."
    return None
