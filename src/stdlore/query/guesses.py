"""The entries that a question names, as a whole or in passing. Unlike `get_docs`, a search may guess."""

import keyword
import re
from collections.abc import Sequence
from typing import NamedTuple

from stdlore.model import PYTHON
from stdlore.query.names import by_fame, clean_name, documented, is_python, resolve_name
from stdlore.query.suggestions import OTHER_OWNER, TYPO, nearest
from stdlore.store.docset import Docset, Named, Place
from stdlore.store.matches import UNGUESSED_ROLES, fame, postings_of
from stdlore.store.terms import terms
from stdlore.text import code_span

_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_SPACED = re.compile(r"[\w.]+(?: \w+){1,2}(?:\(\))?")
_OPTION = re.compile(r"(?:python[\d.]* )?(--?[A-Za-z][\w-]*)(?:[ =]\S+)?")
_SLICED = re.compile(r"\w+\[.*:.*\]")
_RUN_MODULE = re.compile(r"python[\d.]* -m ([\w.]+)$")
_KEYWORDS = {*keyword.kwlist, "match"}
_PROSE_ROLES = {*UNGUESSED_ROLES, "std:term"}
_CALLABLE = {"py:class", "py:function"}
_CONTAINERS = {"list": list, "dict": dict, "set": set}


class Naming(NamedTuple):
    """What a whole question names."""

    leaders: Sequence[Named] = ()
    """These come first, in this order."""
    complete: bool = False
    """Whether a search of the text would add only noise."""
    possible: Sequence[Named] = ()
    """These take their chance in the ranking."""
    note: str | None = None
    """Set when the name does not exist. Any leaders are then guesses."""

    def for_kind(self, kind: str) -> "Naming":
        """A search for sections or examples is about a name, and does not want its entry first."""
        if kind in {"section", "example"}:
            return Naming(possible=[*self.leaders[:2], *self.possible])
        if kind == "symbol":
            leaders = [named for named in self.leaders if named.role not in _PROSE_ROLES]
            return self._replace(leaders=leaders, complete=self.complete and bool(leaders))
        return self


class Mention(NamedTuple):
    place: Place
    certain: bool
    """The name is qualified, and this is its entry."""


def naming_of(docset: Docset, query: str) -> Naming:
    if len(query) > 300 or "\n" in query:
        return Naming()
    if (run := _RUN_MODULE.match(query)) and (module := documented(docset, run[1])):
        return Naming([module])
    name, found = clean_name(query), resolve_name(docset, query)
    if name != query and (len(name) == 1 or (_SLICED.fullmatch(query) and not found)):
        return Naming()  # `f(x)` and `rows[1:]` ask about syntax.
    if not _NAME.fullmatch(name):
        return _phrase_naming(docset, query, found)
    symbols = [named for named in found if named.role not in UNGUESSED_ROLES or named.text in _KEYWORDS]
    if name == query and (name.islower() or name.istitle()) and name.isalpha():
        return _word_naming(docset, name, symbols, found)
    if symbols or (found and "." in name):
        return Naming(_with_namesakes(docset, name, symbols or found), complete=True)
    guess = _guess(docset, name)._replace(possible=found)
    asks_for_a_name = "." in name or query.startswith(("import ", "from "))
    return guess._replace(note=guess.note or _absent(docset, name)) if asks_for_a_name else guess


def mentioned(docset: Docset, name: str) -> list[Mention]:
    """The entries that a name in a sentence may mean."""
    owner, _, tail = name.rpartition(".")
    if not owner:
        found = [named for named in resolve_name(docset, name) if named.role not in UNGUESSED_ROLES]
        return [Mention(named.place, False) for named in found[:2]]
    known = docset.named(name) + docset.namesakes(owner) + docset.namesakes(name.partition(".")[0])
    if any(named.role not in UNGUESSED_ROLES for named in known) and (found := resolve_name(docset, name)):
        return [Mention(named.place, named is found[0]) for named in found[:2]]
    methods = [named for named in resolve_name(docset, tail) if named.role == "py:method"]  # As in `rows.sort`.
    return [] if documented(docset, owner) else [Mention(named.place, False) for named in methods[:2]]


def _word_naming(docset: Docset, word: str, symbols: list[Named], found: list[Named]) -> Naming:
    """A plain word may be a topic as well as a name: "timeout" is not a question about `socket.timeout` alone."""
    symbols = _with_namesakes(docset, word, symbols)
    symbols = _container_method(docset, word, symbols) + symbols
    if not symbols:
        known = found or postings_of(docset, terms(word))
        return Naming(possible=found[:2]) if known else _guess(docset, word)
    first = symbols[0]
    if first.text == word and is_python(first):
        return Naming(symbols, complete=True)
    if "." not in first.text or _stands_out(docset, word, symbols):
        return Naming(symbols[:3], possible=symbols[3:8])
    return Naming(possible=symbols[:8])


def _stands_out(docset: Docset, word: str, symbols: list[Named]) -> bool:
    """Whether the first of a word's namesakes is likelier to be meant than the topic: "unicode" is not `re.UNICODE`."""
    first = symbols[0]
    if not first.text.endswith(word):
        return False
    if len(symbols) < 4 and first.role in _CALLABLE:
        return True
    phrasings, _ = fame(docset, [first.place.id])[first.place.id]
    return phrasings > 0


def _container_method(docset: Docset, word: str, symbols: list[Named]) -> list[Named]:
    """Older manuals have no entry for `list.append`, which `append` means sooner than `array.array.append`."""
    if docset.source != PYTHON or any(named.place.slug.endswith(("/stdtypes", "/functions")) for named in symbols):
        return []
    if not symbols or symbols[0].text == word:
        return []
    names = (f"{name}.{word}" for name, kind in _CONTAINERS.items() if hasattr(kind, word))
    return next(filter(None, (resolve_name(docset, name) for name in names)), [])


def _with_namesakes(docset: Docset, name: str, found: list[Named]) -> list[Named]:
    others = [named for named in docset.namesakes(name) if is_python(named) and named.text.endswith(f".{name}")]
    others = [named for named in others if named not in found]
    return [*found, *by_fame(docset, others)] if others else found


def _phrase_naming(docset: Docset, query: str, found: list[Named]) -> Naming:
    if option := _OPTION.fullmatch(query.strip("`")):
        options = [named for named in resolve_name(docset, option[1]) if named.text.endswith(option[1])]
        return Naming(options[:1], possible=options[1:4])
    if found and found[0].role not in _PROSE_ROLES:
        return Naming(found, complete=True)
    if found and found[0].role == "std:label" and (" " not in query or _KEYWORDS.issuperset(query.split())):
        return Naming(found[:1])
    spaced = _spaced(docset, query) if _SPACED.fullmatch(query) else []
    if spaced and spaced[0].text.casefold() == query.removesuffix("()").replace(" ", ".").casefold():
        return Naming(spaced[:1])
    return Naming(possible=[*spaced[:1], *(named for named in found[:1] if named.role != "index")])


def _spaced(docset: Docset, query: str) -> list[Named]:
    """With a space for the dot, as in "json dumps"."""
    name = query.removesuffix("()").replace(" ", ".")
    owners = docset.namesakes(name.rpartition(".")[0])
    plausible = any(map(is_python, owners)) and any(map(is_python, docset.namesakes(name)))
    return [*filter(is_python, resolve_name(docset, name))] if plausible else []


def _guess(docset: Docset, name: str) -> Naming:
    """A typo, a fragment, or a method called on a variable or an alias."""
    near = [one for one in nearest(docset, name) if one.owner < OTHER_OWNER or not one.spelling]
    if documented(docset, name.rpartition(".")[0]):
        near = [one for one in near if one.owner < OTHER_OWNER]  # `json.parse` is not `ast.parse`.
    elif "." not in name and postings_of(docset, [*terms(name)][:1]):
        near = [one for one in near if one.spelling < TYPO]  # The text has the word, as it has a parameter's name.
    leaders = [one.named for one in near if one.distance <= near[0].distance + TYPO / 2][:3]
    if "." in name and near and near[0].owner == OTHER_OWNER:
        leaders = _container_method(docset, name.rpartition(".")[2], leaders) + leaders[:2]
    return Naming(leaders, note=f"{_absent(docset, name)} These have a similar name." if leaders else None)


def _absent(docset: Docset, name: str) -> str:
    return f"{docset.label} has no entry {code_span(name)}."
