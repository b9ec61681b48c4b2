"""Find where each docset documents a name, which may be under a base class or a shorter path."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stdlore.history.records import Evidence
from stdlore.model import PYTHON, Note
from stdlore.store.docset import Docset, Named, Place
from stdlore.stubs import Symbol, typeshed

_NOT_OBJECTS = {"index", "std:label", "std:doc", "std:token"}
# A class that the docs name after its instances, such as asyncio.loop, shares at least this many members with it.
_MIN_SHARED = 5
_LIST_CHARS = 2000
# A bullet about a parameter, and the first indented "Added in" before the next such bullet.
_DATED_PARAMETER = r"(?s)\n- [*`](\w+)[*`]:(?:(?!\n- [*`]).)*?\n> (?:Added|New) in version ([\d.]+)\.(?!\d)"


class Documented(NamedTuple):
    docset: Docset
    named: Named
    notes: list[Note]

    @property
    def version(self) -> str:
        return self.docset.version

    @property
    def evidence(self) -> Evidence:
        source = f"{self.version} docs" if self.docset.source == PYTHON else self.docset.label
        return Evidence(source, self.version, self.named.place.slug, self.named.anchor)

    @property
    def signatures(self) -> list[str]:
        """Its own, out of those that share the entry."""
        short = self.named.text.rpartition(".")[2]
        return [line for line in self.named.place.signatures if defined_name(line) == short]

    @property
    def is_shared(self) -> bool:
        return len(self.signatures) < len(self.named.place.signatures)


def defined_name(signature: str) -> str:
    head = signature.partition("(")[0].partition("=")[0].partition(": ")[0]
    return head.split()[-1].rpartition(".")[2].lstrip("@*") if head.strip() else ""


def documented(docset: Docset, name: str) -> Documented | None:
    objects = [named for named in docset.named(name) if named.role not in _NOT_OBJECTS]
    named = min(objects, key=lambda named: not named.role.startswith("py:"), default=None)
    return named and Documented(docset, named, _notes(docset, named.place))


def _notes(docset: Docset, place: Place) -> list[Note]:
    """An "Added in" that interrupts a list of parameters is about the one before it, so it gets a text saying so."""
    notes = docset.notes(place.id)
    is_long_leaf = place.last == place.id and place.end - place.start > _LIST_CHARS
    if is_long_leaf and any(note.kind == "added" and not note.text for note in notes):
        for parameter, version in re.findall(_DATED_PARAMETER, docset.text(place)):
            if (bare := Note("added", version, "", "")) in notes:
                notes[notes.index(bare)] = bare._replace(text=f"Added the *{parameter}* parameter.")
    return notes


def entries_of(docsets: Sequence[Docset], name: str, symbol: Symbol | None) -> list[Documented]:
    """At most one from each docset."""
    found = (documented(docset, name) or (symbol and _borrowed(docset, name, symbol)) for docset in docsets)
    return [entry for entry in found if entry]


def other_spellings(name: str, symbol: Symbol) -> Iterator[str]:
    """Paths to the same definition. An alias under another last name has a history of its own, so it has none."""
    package, short = name.partition(".")[0].lstrip("_"), name.rpartition(".")[2]
    for definition in {definition.name: definition for definition in symbol.definitions}.values():
        modules = definition.module.lstrip("_").split(".")
        path = definition.path.lstrip("_") if "." in definition.path else definition.path
        # typing.Sequence defines collections.abc.Sequence in the stubs, but only the former is deprecated.
        if definition.name.endswith(f".{short}") and path and ("." in path or modules[0] == package):
            for length in range(len(modules), 0, -1):
                spelling = ".".join([*modules[:length], path]).removeprefix("builtins.")
                if spelling != name and not spelling.startswith("object.") and _is_same(spelling, symbol):
                    yield spelling


def _is_same(spelling: str, symbol: Symbol) -> bool:
    other = typeshed().find(spelling)
    return other is not None and other.name in symbol.names


def _borrowed(docset: Docset, name: str, symbol: Symbol) -> Documented | None:
    if not symbol.exists(docset.version):
        return None
    found = (documented(docset, spelling) for spelling in other_spellings(name, symbol))
    return next(filter(None, found), None) or _under_instance_name(docset, name) or _as_class(docset, name, symbol)


def _as_class(docset: Docset, name: str, symbol: Symbol) -> Documented | None:
    """`multiprocessing.Pool` is a function that stands for the class `multiprocessing.pool.Pool`."""
    short = name.rpartition(".")[2]
    cls = symbol.value_type() if short[0].isupper() and symbol.kind in {"function", "method"} else None
    return documented(docset, cls.name) if cls and cls.name.endswith(f".{short}") else None


def _under_instance_name(docset: Docset, name: str) -> Documented | None:
    """`asyncio.AbstractEventLoop.create_task` is documented as `asyncio.loop.create_task`."""
    owner = typeshed().find(name.rpartition(".")[0])
    if not owner or owner.kind != "class":
        return None
    package = name.partition(".")[0].lstrip("_")
    for named in docset.namesakes(name):
        instance = named.text.rpartition(".")[0]
        if named.role.startswith("py:") and instance.startswith(f"{package}.") and not typeshed().find(instance):
            members = [member.text.rpartition(".")[2] for member in docset.members(instance)]
            shared = sum(owner.member(member) is not None for member in members)
            if shared >= max(_MIN_SHARED, 0.9 * len(members)):
                return documented(docset, named.text)
    return None
