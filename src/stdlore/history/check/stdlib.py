"""The names of the standard library as the checker meets them, each with what the stubs and the docs say of it."""

import functools
from collections.abc import Sequence
from typing import Any

from stdlore.history.check import targets
from stdlore.history.check.evidence import Record
from stdlore.history.check.records import Records
from stdlore.history.check.targets import Targets
from stdlore.history.records import Event
from stdlore.stubs import Symbol, typeshed, worlds
from stdlore.stubs.records import Definition

_VAGUE = {"builtins.object", "builtins.super", "typing.Any", "typing.NamedTuple", "typing.NewType"}

_DIALECT = ("csv.Dialect.escapechar", "csv.Dialect.quotechar")
_SHORTCUTS = {
    "pathlib.Path.open": ("open",),
    "io.open": ("open",),
    "os.fdopen": ("open",),
    "csv.reader": _DIALECT,
    "csv.writer": _DIALECT,
    "csv.DictWriter": _DIALECT,
    "random.Random.randint": ("random.randrange",),
    "random.Random.randrange": ("random.randrange",),
    "random.Random.sample": ("random.sample",),
    "random.Random.seed": ("random.seed",),
}


class Api:
    """A module, class, function or variable, under the name by which the code reached it."""

    def __init__(self, stdlib: "Stdlib", name: str, symbol: Symbol, owner: "Api | None" = None) -> None:
        self._stdlib = stdlib
        self._members: dict[str, Api | None] = {}
        self._results: dict[tuple[int, ...], Api | None] = {}
        self.shapes: dict[tuple[object, ...], Any] = {}
        """How calls of each shape match its overloads."""
        self.name = name.removeprefix("builtins.")
        self.symbol = symbol
        self.owner = owner
        self.kind = symbol.kind
        self.qualified = symbol.name
        self.is_data = symbol.kind in {"data", "property"}

    def member(self, name: str) -> "Api | None":
        if name not in self._members:
            symbol = self.symbol.member(name)
            self._members[name] = symbol and Api(self._stdlib, f"{self.name}.{name}", symbol, self)
        return self._members[name]

    def result(self, fitting: tuple[int, ...]) -> "Api | None":
        """The class of what a call gives, when these of its overloads fit."""
        if fitting not in self._results:
            overloads = [self.overloads[index] for index in fitting]
            self._results[fitting] = self._stdlib.class_of(self.symbol.result(overloads))
        return self._results[fitting]

    @functools.cached_property
    def record(self) -> Record:
        return self._stdlib.records.of(self.name)

    @functools.cached_property
    def present(self) -> Targets:
        listed = targets.spread(self.symbol.where)
        unlisted = self.record.present & ~targets.of_versions(targets.versions(listed))
        found = listed & ~self.record.absent | unlisted & targets.of_platforms(targets.platforms(listed))
        return found & ~self.unpatched("")

    @functools.cached_property
    def is_uneventful(self) -> bool:
        """Merely naming it is fine everywhere."""
        everywhere = targets.of_versions(self._stdlib.versions)
        return not everywhere & ~self.present and not self.record.is_deprecated and not self.is_data

    def unpatched(self, keyword: str) -> Targets:
        """The first releases of the versions that gained the name, or a keyword of it, in a later release."""
        releases = self.record.patches.get(keyword, ())
        return targets.FIRST_PATCHES & targets.of_versions(release.rpartition(".")[0] for release in releases)

    @functools.cached_property
    def overloads(self) -> list[Definition]:
        return self.symbol.overloads

    @functools.cached_property
    def parameters(self) -> set[str]:
        return {name for overload in self.overloads for name, *_ in overload.arguments}

    @functools.cached_property
    def changes(self) -> tuple[Event, ...]:
        """Those of a shortcut are written under what it is a shortcut for."""
        others = _SHORTCUTS.get(self.name) or _SHORTCUTS.get(self.qualified, ())
        borrowed = (event for name in others for event in self._stdlib.records.of(name).changes)
        return tuple({event.text: event for event in (*borrowed, *self.record.changes)}.values())

    @functools.cached_property
    def flags(self) -> set[str]:
        return {flag for definition in self.symbol.definitions for flag in definition.flags}

    @functools.cached_property
    def ancestors(self) -> set[str]:
        return {name for cls in self.symbol.mro() for name in cls.names} if self.kind == "class" else set()

    @functools.cached_property
    def is_vague(self) -> bool:
        """A class that says nothing about which members its instances have."""
        return self.qualified in _VAGUE or "builtins.type" in self.ancestors

    @functools.cached_property
    def is_closed(self) -> bool:
        """Whether the stubs list all its public members."""
        hooks = (self.symbol.member("__getattribute__"), self.symbol.member("__setattr__"))
        return not self.symbol.is_open and all(not hook or hook.name.startswith("builtins.") for hook in hooks)

    @functools.cached_property
    def turn(self) -> tuple[str, str, str] | None:
        """For a result that is one class and later another: the version, and their names."""
        firsts: dict[str, tuple[str, str]] = {}
        for version in self._stdlib.versions:
            if symbol := self.symbol.within(worlds.of_version(version)):
                firsts.setdefault(symbol.name.rpartition(".")[2], (version, symbol.name))
        if len(firsts) != 2 or any(name.startswith("typing.") or "._" in name for _, name in firsts.values()):
            return None
        (old, (_, former)), (new, (version, _)) = firsts.items()
        survivor = typeshed().find(former)
        return None if survivor and survivor.name == self.qualified else (version, old, new)

    def metaclass_has(self, name: str) -> bool:
        """The stubs do not say which classes are abstract."""
        metaclasses = (self.symbol.metaclass(), typeshed().find("abc.ABCMeta"))
        return any(metaclass.member(name) for metaclass in metaclasses if metaclass)

    @functools.cached_property
    def value_class(self) -> "Api | None":
        is_member = self.kind == "data" and self.owner and "enum.Enum" in self.owner.ancestors
        return self._stdlib.class_of(self.symbol.value_type()) or (self.owner if is_member else None)

    @functools.cached_property
    def item_class(self) -> "Api | None":
        return self._stdlib.class_of(self.symbol.item_type())


class Stdlib:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.versions: Sequence[str] = typeshed().versions
        self._modules: dict[str, Api] = {}
        self._classes: dict[tuple[object, ...], Api] = {}
        builtins = self.module("builtins")
        assert builtins
        self.builtins = builtins

    def module(self, name: str) -> Api | None:
        if name not in self._modules and (symbol := typeshed().module(name)):
            self._modules[name] = Api(self, name, symbol, self.module(name.rpartition(".")[0]))
        return self._modules.get(name)

    def class_of(self, symbol: Symbol | None) -> Api | None:
        if not symbol or symbol.kind != "class":
            return None
        key = (symbol.where, *symbol.names)
        if key not in self._classes:
            self._classes[key] = Api(self, _public_name(symbol), symbol)
        return None if self._classes[key].is_vague else self._classes[key]


def _public_name(symbol: Symbol) -> str:
    """`io.TextIOWrapper` for `_io.TextIOWrapper`, and `unittest.TestCase` for `unittest.case.TestCase`."""
    short = f"{symbol.name.partition('.')[0].lstrip('_')}.{symbol.name.rpartition('.')[2]}"
    found = typeshed().find(short)
    return short if found and found.name == symbol.name else symbol.name
