"""Names of the standard library as typeshed describes them."""

import functools
import itertools
from collections.abc import Iterable, Iterator

from stdlore.stubs import records, worlds
from stdlore.stubs.binding import Binder, narrow, union
from stdlore.stubs.records import Definition
from stdlore.stubs.shelf import Shelf, installed_shelf
from stdlore.stubs.worlds import Worlds

_CALLABLE = {"function", "method"}
_BY_KEYWORD = {records.EITHER, records.KEYWORD_ONLY}
# Longer than any real name. It keeps a name that circles, such as `int.real.real...`, from filling the memos.
_MAX_PARTS = 8


class Symbol:
    """What one name means in each version and on each platform where it exists."""

    def __init__(self, binder: Binder, definitions: Iterable[Definition], owner: "Symbol | None" = None) -> None:
        self._binder = binder
        self._owner = owner
        self._members: dict[str, Symbol] = {}
        self.definitions = tuple(definitions)
        self.where = union(self.definitions)
        self._newest = max(self.definitions, key=_recency)
        self.kind = self._newest.kind
        self.name = self._newest.name

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    @property
    def names(self) -> list[str]:
        """Every name under which it is defined, the newest first."""
        return list(dict.fromkeys([self.name, *(definition.name for definition in self.definitions)]))

    def exists(self, version: str) -> bool:
        return bool(self.where & worlds.of_version(version))

    def within(self, where: Worlds) -> "Symbol | None":
        return self if not self.where & ~where else self._symbol(narrow(self.definitions, where), self._owner)

    def member(self, name: str) -> "Symbol | None":
        """An attribute of a module or class, wherever it is defined."""
        if name not in self._members:
            found = [member for owner in self.definitions for member in self._binder.member(owner, name)]
            if not found:
                return None
            self._members[name] = Symbol(self._binder, found, self)
        return self._members[name]

    def member_names(self) -> list[str]:
        """What to try `member` on. Some are only the stub's own imports."""
        return list(dict.fromkeys(name for owner in self.definitions for name in self._binder.member_names(owner)))

    def members(self) -> dict[str, "Symbol"]:
        return {name: member for name in self.member_names() if (member := self.member(name))}

    def mro(self) -> list["Symbol"]:
        classes: dict[str, list[Definition]] = {}
        for ancestor in self._ancestry:
            if ancestor.kind == "class":
                classes.setdefault(ancestor.name, []).append(ancestor)
        ordered = sorted(classes.items(), key=lambda item: item[0] == "builtins.object")
        return [Symbol(self._binder, definitions) for _, definitions in ordered]

    def metaclass(self) -> "Symbol | None":
        declaring = next((cls for cls in self._ancestry if cls.kind == "class" and cls.type), None)
        return self._symbol(self._binder.written(declaring.type, declaring.module)) if declaring else None

    @functools.cached_property
    def is_open(self) -> bool:
        """Whether it may have members that the stubs do not list."""
        if self.kind == "class" and any(ancestor.kind != "class" for ancestor in self._ancestry):
            return True
        return self.member("__getattr__") is not None

    def value_type(self) -> "Symbol | None":
        """The class of the value, or of what a call gives, where that is one plain class."""
        return self._value_type

    def result(self, overloads: Iterable[Definition]) -> "Symbol | None":
        """The class that these overloads return or, if async, give when awaited. It exists where they agree."""
        return self._agreed([(overload.type, overload) for overload in overloads])

    def item_type(self) -> "Symbol | None":
        """The class of what iterating over the value, or over a call's result, gives."""
        return self._agreed([(definition.item, definition) for definition in self.definitions])

    def parameters(self) -> dict[str, Worlds]:
        """Where each keyword is accepted. The key `**` stands for any keyword."""
        return self._keywords

    def callable_where(self) -> Worlds:
        """Where the parameters are known."""
        return union(self.overloads)

    def signature(self, version: str) -> str | None:
        """The fullest overload, in which what some other overload may leave out is optional."""
        overloads = narrow(self.overloads, worlds.of_version(version))
        if not overloads:
            return None
        defaults = [{name: default for name, _, default in overload.arguments} for overload in overloads]
        fullest = max(overloads, key=lambda overload: len(overload.arguments))
        arguments = tuple((name, kind, _default(name, defaults)) for name, kind, _ in fullest.arguments)
        return fullest._replace(arguments=arguments).signature

    def deprecation(self, version: str) -> str | None:
        """The message of `@deprecated`, if it applies to every use."""
        messages = [definition.deprecated for definition in narrow(self.definitions, worlds.of_version(version))]
        return messages[0] if messages and all(messages) else None

    @functools.cached_property
    def overloads(self) -> list[Definition]:
        """The functions that a call goes through: for a class, those of its constructor."""
        if self.kind == "class":
            return self._constructors()
        functions = [definition for definition in self.definitions if definition.kind in _CALLABLE]
        # A function with attributes, such as shutil.rmtree, is written as an instance of a made-up class.
        shape = self.kind == "data" and self.value_type()
        if shape and "stub-only" in shape.definitions[0].flags and (call := shape.member("__call__")):
            return functions + narrow(call.overloads, self.where)
        return functions

    def _constructors(self) -> list[Definition]:
        found: list[Definition] = []
        for cls in self._ancestry:
            if cls.name != "builtins.object" and cls.scope:
                own = (Definition(*row) for name in ("__init__", "__new__") for row in cls.scope.get(name, ()))
                found += narrow((method for method in own if method.kind == "method"), cls.where & ~union(found))
        return [] if any(cls.name == "typing.NamedTuple" for cls in self._ancestry) else found

    @functools.cached_property
    def _ancestry(self) -> list[Definition]:
        newest_first = sorted(self.definitions, key=_recency, reverse=True)
        return [ancestor for definition in newest_first for ancestor in self._binder.ancestry(definition)]

    @functools.cached_property
    def _keywords(self) -> dict[str, Worlds]:
        keywords: dict[str, Worlds] = {}
        for overload in self.overloads:
            for name, kind, _ in overload.arguments:
                if kind in _BY_KEYWORD or kind == records.ANY_KEYWORD:
                    key = name if kind in _BY_KEYWORD else kind
                    keywords[key] = keywords.get(key, 0) | overload.where
        return keywords

    @functools.cached_property
    def _value_type(self) -> "Symbol | None":
        if self.kind == "class":
            return self
        cls = self.result([definition for definition in self.definitions if "async" not in definition.flags])
        return cls if cls and not self.where & ~cls.where else None

    def _agreed(self, written: list[tuple[str, Definition]]) -> "Symbol | None":
        """The class that these annotations name, in the worlds where all of them name the same one."""
        classes: dict[str, list[Definition]] = {}
        unclear = 0
        for annotation, definition in written:
            named = narrow(self._classes(annotation, definition), definition.where)
            unclear |= definition.where & ~union(named)
            for cls in named:
                classes.setdefault(cls.name, []).append(cls)
        for one, other in itertools.combinations(classes.values(), 2):
            unclear |= union(one) & union(other)
        distinct = {(cls.name, cls.where): cls for same in classes.values() for cls in same}
        return self._symbol(narrow(distinct.values(), ~unclear))

    def _classes(self, annotation: str, definition: Definition) -> list[Definition]:
        if annotation != "Self":
            named = self._binder.written(annotation, definition.module)
        elif self._owner and self._owner.kind == "class":
            named = self._owner.definitions
        else:  # A method under a module's name, such as tarfile.open.
            named = self._binder.written(definition.path.rpartition(".")[0], definition.module)
        return [cls for cls in named if cls.kind == "class" and cls.name != "typing.Any"]

    def _symbol(self, definitions: list[Definition], owner: "Symbol | None" = None) -> "Symbol | None":
        if not definitions:
            return None
        return Symbol(self._binder, definitions, owner)


def _default(name: str, overloads: list[dict[str, str]]) -> str:
    written = next((overload[name] for overload in overloads if overload.get(name)), "")
    return written or ("" if all(name in overload for overload in overloads) else "...")


def _recency(definition: Definition) -> tuple[int, bool]:
    """The newest version counts first, then Linux."""
    newest = (definition.where.bit_length() - 1) // len(worlds.PLATFORMS)
    return newest, bool(definition.where & worlds.of_platform("linux"))


class Typeshed:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._binder = Binder(shelf)
        self._modules: dict[str, Symbol] = {}
        self.release = shelf.release
        self.versions = tuple(worlds.versions(shelf.covered))

    def module_names(self) -> list[str]:
        return self._shelf.module_names()

    def module(self, name: str) -> Symbol | None:
        if name not in self._modules and self._shelf.is_real(name) and (found := self._binder.module(name)):
            self._modules[name] = Symbol(self._binder, found)
        return self._modules.get(name)

    def find(self, dotted: str) -> Symbol | None:
        """Look a full name up. One that starts with no module's name is taken as a builtin."""
        parts = dotted.split(".")
        if len(parts) > _MAX_PARTS:
            return None
        for length in range(len(parts), -1, -1):
            module = self.module(".".join(parts[:length]) if length else "builtins")
            if module and (symbol := _descend(module, parts[length:])):
                return symbol
        return None

    def is_backported(self, name: str) -> bool:
        """Whether the `typing_extensions` package offers this name of `typing`."""
        return name in self._shelf.scope("typing_extensions")

    def waning_names(self) -> Iterator[str]:
        """Those that are deprecated or gone in the last version, each under the module that binds it."""
        last = worlds.of_version(self.versions[-1])
        for module in self.module_names():
            if self._shelf.lifetime(module) & last:
                names = _waning(self._shelf.scope(module), last)
                yield from (f"{module}.{name}".removeprefix("builtins.") for name in names)
            else:
                yield module

    def compile_all(self) -> None:
        """Fill the cache, so that no later question waits for a stub to be parsed."""
        for module in self.module_names():
            self._shelf.scope(module)


def _waning(scope: records.Scope, last: Worlds) -> Iterator[str]:
    for name, rows in scope.items():
        definitions = [Definition(*row) for row in rows]
        if not union(definitions) & last or any(definition.deprecated for definition in definitions):
            yield name
        for definition in definitions:
            yield from (f"{name}.{member}" for member in _waning(definition.scope or {}, last))


def _descend(symbol: Symbol | None, attributes: list[str]) -> Symbol | None:
    for attribute in attributes:
        if symbol and symbol.kind in {"data", "property"}:
            cls = symbol.value_type()
            symbol = cls and cls.within(symbol.where)
        symbol = symbol and symbol.member(attribute)
    return symbol


@functools.cache
def typeshed() -> Typeshed:
    return Typeshed(installed_shelf())
