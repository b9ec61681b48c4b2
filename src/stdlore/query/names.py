"""From a name as it is typed to the entries that it may mean."""

import keyword
import re
from collections.abc import Iterable, Iterator

from stdlore.model import PYTHON
from stdlore.store.docset import Docset, Named
from stdlore.store.matches import fame

_DOTTED = re.compile(r"\w+(?:\.\w+)*")
_LONGEST = 300
_ROLES = {"py": 0, "c": 1, "std:envvar": 2, "std:cmdoption": 2, "std:term": 3, "std:label": 4, "index": 6}


def clean_name(typed: str) -> str:
    """Strip what surrounds a name in code: backticks, a call, a decorator's @, an import statement."""
    name = typed.strip().strip("`").strip()
    if not _DOTTED.fullmatch(name) and len(name) <= _LONGEST:
        from stdlore.query.code import name_in  # Its patterns would add to the start-up of every plain lookup.

        name = bare if _DOTTED.fullmatch(bare := name_in(name)) else name
    return name.removeprefix("builtins.")


def resolve_name(docset: Docset, typed: str) -> list[Named]:
    """The entries that a name means, best first and equally well spelt. Nothing is guessed."""
    written = typed.strip()
    for name in dict.fromkeys([written, clean_name(written)]):
        if found := _spelt(docset, name):
            return found
    return _through_owner(docset, clean_name(written))


def is_python(named: Named) -> bool:
    return named.role.startswith("py:")


def documented(docset: Docset, name: str) -> Named | None:
    """The entry of a Python name that is written in full."""
    return next(filter(is_python, docset.named(name)), None)


def by_fame(docset: Docset, found: list[Named]) -> list[Named]:
    """The most asked for first: `loads` is more often that of `json` than of `plistlib`."""
    fames = fame(docset, {named.place.id for named in found})
    return sorted(found, key=lambda named: (fames[named.place.id], -len(named.text)), reverse=True)


def aliases(docset: Docset, names: Iterable[str]) -> Iterator[Named]:
    """The entries of names as typeshed defines them, which the docs often give under a shorter, public path."""
    for name in names:
        module, *parts = name.removeprefix("builtins.").split(".")
        package = module.lstrip("_")
        shortened = (".".join([package, *parts[skipped:]]) for skipped in range(len(parts) or 1))
        candidates = [name.removeprefix("builtins."), *_without_private(name), *shortened]
        # Dropping a class from the path would turn a method into a function of the same name.
        same_owner = (text for text in candidates if _classes(text) == _classes(name))
        yield from filter(None, (documented(docset, text) for text in dict.fromkeys(same_owner)))


def _without_private(name: str) -> list[str]:
    *path, last = name.split(".")
    return [".".join([*(part for part in path if not part.startswith("_")), last])] if path[1:] else []


def _classes(name: str) -> list[str]:
    return [part for part in name.split(".")[:-1] if part.lstrip("_")[:1].isupper()]


def _spelt(docset: Docset, name: str) -> list[Named]:
    """The whole name before a name's end, and the right case before any case."""
    graded = [(grade, named) for named in docset.namesakes(name) if (grade := _grade(named, name)) is not None]
    best = min((grade for grade, _ in graded), default=None)
    found = [named for grade, named in graded if grade == best]
    if len(found) > 1:
        found = sorted(by_fame(docset, found), key=_role_rank)
    return list({named.place.id: named for named in reversed(found)}.values())[::-1]


def _grade(named: Named, name: str) -> int | None:
    if named.role in {"std:doc", "std:token"}:
        return None
    if named.role == "index":
        return 7 if named.text.casefold() == name.casefold() else None
    if named.text == name:
        return 0 if is_python(named) else 3 if named.role == "std:field" else 1
    if named.text.endswith(f".{name}"):
        return 2 if is_python(named) else 5
    folded, wanted = named.text.casefold(), name.casefold()
    return 3 if folded == wanted else 4 if folded.endswith(f".{wanted}") else None


def _role_rank(named: Named) -> int:
    if named.role == "std:label" and keyword.iskeyword(named.text):
        return 2  # The statement itself, before the glossary's word on it.
    return _ROLES.get(named.role, _ROLES.get(named.role.partition(":")[0], 5))


def _through_owner(docset: Docset, name: str) -> list[Named]:
    """A name that the docs file elsewhere: under a base class, a twin class or the module that defines it."""
    path, _, member = name.rpartition(".")
    if not path or len(name) > 200 or not _DOTTED.fullmatch(name):
        return []
    owners = [named for named in _spelt(docset, path) if is_python(named)]
    owner = owners[0] if owners else None
    namesakes = [named for named in docset.namesakes(member) if is_python(named) and named.text.endswith(f".{member}")]
    if docset.source != PYTHON:
        return []
    from stdlore.stubs import typeshed

    symbol = typeshed().find(name) or (owner and typeshed().find(f"{owner.text}.{member}"))
    if not symbol or not symbol.exists(docset.version):
        return []
    holder = typeshed().find(path) or (owner and typeshed().find(owner.text))
    bases = [f"{name}.{member}" for base in holder.mro() for name in base.names] if holder else []
    found = next(aliases(docset, [*bases, *symbol.names]), None)
    found = found or (owner and next(_beside(docset, owner, member, namesakes), None))
    return [found] if found else []


def _beside(docset: Docset, owner: Named, member: str, namesakes: list[Named]) -> Iterator[Named]:
    """Where a class's page describes a member that exists but has no entry under the class's name."""
    if owner.role == "py:module":
        return
    on_page = [named for named in namesakes if named.place.page == owner.place.page]
    holders = [(named, documented(docset, named.text.rpartition(".")[0])) for named in on_page]
    yield from (named for named, holder in holders if holder and holder.place.id == owner.place.id)  # set, frozenset
    stand_ins = [named for named, holder in holders if holder is None]  # `loop.call_soon`, where no `loop` is defined
    yield from stand_ins if len(stand_ins) == 1 else ()
    terms = [term for term in docset.index_terms(f"{member}() (") if term.place.page == owner.place.page]
    yield from terms if len({term.place.id for term in terms}) == 1 else ()
