"""Follow names through imports, aliases and base classes, for all versions and platforms at once."""

import functools
import operator
from collections.abc import Iterable

from stdlore.stubs.records import EXPORTS, STAR_IMPORTS, Definition, Row
from stdlore.stubs.shelf import Shelf
from stdlore.stubs.worlds import Worlds

# Stubs import each other in circles. No real chain of imports and aliases is this long.
_MAX_DEPTH = 12


def union(definitions: Iterable[Definition]) -> Worlds:
    return functools.reduce(operator.or_, (definition.where for definition in definitions), 0)


def narrow(definitions: Iterable[Definition], where: Worlds) -> list[Definition]:
    return [definition.within(where) for definition in definitions if definition.where & where]


class Binder:
    """Every method gives resolved definitions: none is an import or an alias."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._exports: dict[str, dict[str, Worlds] | None] = {}
        self._ancestries: dict[tuple[str, Worlds], list[Definition]] = {}

    def module(self, name: str) -> list[Definition]:
        where = self.shelf.lifetime(name)
        return [Definition(where, "module", name, "")] if where else []

    def member(self, owner: Definition, name: str, depth: int = 0) -> list[Definition]:
        if owner.kind == "module":
            return narrow(self._global(owner.module, name, depth, public=True), owner.where)
        found: list[Definition] = []
        for ancestor in self.ancestry(owner):
            if ancestor.scope and name in ancestor.scope:
                found += narrow(self._bound(ancestor.scope[name], depth, ancestor), ancestor.where & ~union(found))
        return [definition for definition in found if definition.kind != "absent"]

    def member_names(self, owner: Definition) -> list[str]:
        """Candidates for `member`, in the order of the stubs."""
        if owner.kind != "module":
            return [name for ancestor in self.ancestry(owner) for name in ancestor.scope or ()]
        return self._global_names(owner.module) + self.shelf.submodules(owner.module)

    def written(self, dotted: str, module: str, depth: int = 0) -> list[Definition]:
        """What a dotted name means where a stub wrote it."""
        head, *attributes = dotted.split(".")
        found = self._global(module, head, depth, public=False) or self._global("builtins", head, depth, public=True)
        for attribute in attributes:
            owners = [owner for value in found for owner in self._holders(value, depth)]
            found = [member for owner in owners for member in self.member(owner, attribute, depth)]
        return found

    def _holders(self, definition: Definition, depth: int) -> list[Definition]:
        """A value's attributes are those of its class, as in `sample = _inst.sample`."""
        if definition.kind != "data" or not definition.type:
            return [definition]
        return narrow(self.written(definition.type, definition.module, depth + 1), definition.where)

    def ancestry(self, cls: Definition) -> list[Definition]:
        """The method resolution order. A base that is not a class, such as Any, appears as data."""
        if cls.kind != "class":
            return [cls]
        key = cls.name, cls.where
        if key not in self._ancestries:
            self._ancestries[key] = [cls, *self._ancestors(cls)]
        return self._ancestries[key]

    def _ancestors(self, cls: Definition) -> list[Definition]:
        bases = [base for written in cls.bases or ("object",) for base in self._base(written, cls)]
        order: dict[tuple[str, int], Definition] = {}
        for ancestor in (ancestor for base in bases for ancestor in self.ancestry(base)):
            key = ancestor.name, id(ancestor.scope)
            # A class that several bases share comes after all of them.
            earlier = order.pop(key, ancestor)
            order[key] = ancestor._replace(where=ancestor.where | earlier.where)
        return list(order.values())

    def _base(self, written: str, cls: Definition) -> list[Definition]:
        found = self.written(written, cls.module)
        unknown = [Definition(cls.where, "data", cls.module, written)]
        if not found or any(base.name == "typing.Any" for base in found):
            return unknown
        return narrow((base for base in found if base.name != cls.name), cls.where)

    def _global(self, module: str, name: str, depth: int, *, public: bool) -> list[Definition]:
        if depth > _MAX_DEPTH or name in {STAR_IMPORTS, EXPORTS}:
            return []
        scope = self.shelf.scope(module)
        rows = scope.get(name, [])
        if public and rows and name not in (self._listed(module) or ()):
            rows = [row for row in rows if "private" not in Definition(*row).flags]
        found = self._bound(rows, depth, None)
        for where, _, _, _, source in scope.get(STAR_IMPORTS, ()):
            if wanted := where & ~union(found) & self._starred(source, name):
                found += narrow(self._global(source, name, depth + 1, public=True), wanted)
        found += narrow(self.module(f"{module}.{name}"), ~union(found))
        return narrow(found, self.shelf.lifetime(module))

    def _global_names(self, module: str) -> list[str]:
        scope = self.shelf.scope(module)
        starred = [name for row in scope.get(STAR_IMPORTS, ()) for name in self._global_names(Definition(*row).type)]
        return [*scope, *starred]

    def _bound(self, rows: list[Row], depth: int, cls: Definition | None) -> list[Definition]:
        found = []
        for row in rows:
            definition = Definition(*row)
            if definition.kind in {"import", "alias"}:
                targets = narrow(self._target(definition, depth + 1, cls), definition.where)
                # An alias can outlive its target. A name imported from a module cannot.
                rest = definition.where & ~union(targets) if definition.kind == "alias" else 0
                found += targets + narrow([definition._replace(kind="data", type="")], rest)
            else:
                found.append(definition)
        return found

    def _target(self, link: Definition, depth: int, cls: Definition | None) -> list[Definition]:
        if link.kind == "import":
            source, _, name = link.type.partition(":")
            if not name or source == link.module:
                return self.module(f"{source}.{name}" if name else source)
            return self._global(source, name, depth, public=False)
        if cls and cls.scope and link.type in cls.scope and link.path != f"{cls.path}.{link.type}":
            return self._bound(cls.scope[link.type], depth, cls)
        return self.written(link.type, link.module, depth)

    def _starred(self, module: str, name: str) -> Worlds:
        """Where `from module import *` may bring the name."""
        listed = self._listed(module)
        if listed is None:
            return 0 if name.startswith("_") else self.shelf.covered
        return listed.get(name, 0)

    def _listed(self, module: str) -> dict[str, Worlds] | None:
        """The module's `__all__`, if it has one."""
        if module not in self._exports:
            rows = self.shelf.scope(module).get(EXPORTS)
            self._exports[module] = self._merge_lists(rows) if rows else None
        return self._exports[module]

    def _merge_lists(self, rows: list[Row]) -> dict[str, Worlds]:
        listed: dict[str, Worlds] = {}
        for part in (Definition(*row) for row in rows):
            names = self._listed(part.type) or {} if part.kind == "import" else dict.fromkeys(part.flags, part.where)
            for name, where in names.items():
                listed[name] = listed.get(name, 0) | where & part.where
        return listed
