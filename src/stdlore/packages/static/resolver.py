"""From a dotted name to its definition, through imports, aliases, star imports, stubs and base classes."""

import builtins
import itertools
import sys
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from stdlore.packages.static.bindings import ADDED_BY, STARS, Binding
from stdlore.packages.static.objects import Object
from stdlore.packages.static.shelf import bindings_of
from stdlore.project.modules import Finder

MAX_DEPTH = 60
"""How many imports and aliases one name may pass through."""

_OPAQUE = Binding("data", flags=("opaque",))
_STANDS_FOR = {
    **{name: f"builtins.{name.lower()}" for name in ("Dict", "List", "Set", "FrozenSet", "Tuple", "Type")},
    **{name: f"collections.{name}" for name in ("OrderedDict", "Counter", "ChainMap")},
    "DefaultDict": "collections.defaultdict",
    "Deque": "collections.deque",
    "TypedDict": "builtins.dict",
    "NamedTuple": "builtins.tuple",
}
_RUNTIME_BASES = {
    f"{module}.{name}": Object.standard(base)
    for module in ("typing", "typing_extensions")
    for name, base in _STANDS_FOR.items()
}


class Resolver:
    """Reads only the files that a name leads through. It serves one thread. `standard` modules are not read."""

    def __init__(self, finder: Finder, python: str, standard: Container[str] = sys.stdlib_module_names) -> None:
        self.finder, self.python, self._standard = finder, python, standard
        self.unreadable: list[Object] = []
        """The modules that were needed and could not be parsed."""
        self._modules: dict[tuple[str, bool], Object | None] = {}
        self._members: dict[tuple[Object, str, bool], Object | None] = {}
        self._orders: dict[Object, list[Object]] = {}
        self._following: set[Object | tuple[Object, str]] = set()
        self._cycles = 0

    def find(self, name: str, *, inside: bool = False) -> Object | None:
        """`inside` also admits what only the package's own code can reach, such as an import for type checkers."""
        root, *parts = name.split(".")
        if root in self._standard:
            return Object.standard(name)
        return self._walk(self.module(root), parts, inside)

    def module(self, name: str, *, stub: bool = False) -> Object | None:
        if (name, stub) not in self._modules:
            self._modules[name, stub] = self._read(name, stub)
        return self._modules[name, stub]

    def member(self, owner: Object, name: str, *, inside: bool = False) -> Object | None:
        key, cycles = (owner, name, inside), self._cycles
        if key in self._members:
            return self._members[key]
        found = _best(self._candidates(owner, name, inside))
        if cycles == self._cycles or not self._following:  # An answer that was cut short may not be the whole one.
            self._members[key] = found
        return found

    def views(self, owner: Object) -> Iterator[Object]:
        """A module or class as its source has it, then as its stub does, then what its decorators add."""
        yield owner
        if owner.file is None or owner.file.suffix == ".pyi":
            return
        if owner.parent is None:
            yield from filter(None, [self.module(owner.name, stub=True)])
        else:
            twins = (view.bound(owner.name.rpartition(".")[2]) for view in list(self.views(owner.parent))[1:])
            yield from (twin for found in twins for twin in found if twin.kind == "class")
            for decorator in filter(None, self.decorators(owner)):
                added = decorator.module.bound(ADDED_BY + decorator.name.rpartition(".")[2])
                yield from (replace(methods, name=owner.name) for methods in added[:1])

    def decorators(self, cls: Object) -> Iterator[Object | None]:
        """One that cannot be told is None."""
        if cls.binding.decorators and self._enter((cls, ADDED_BY)):
            try:
                found = [self._in_scope(cls, name) for name in cls.binding.decorators]
            finally:
                self._following.remove((cls, ADDED_BY))
            yield from found

    def mro(self, cls: Object) -> list[Object]:
        """A class of the standard library stands for itself and its own bases."""
        if cls not in self._orders:
            self._orders[cls] = [cls]
            bases = [base for base in self.classes_named(cls) if base]
            self._orders[cls] = [cls, *_linearised([*map(self.mro, bases), bases])]
        return self._orders[cls]

    def classes_named(self, subject: Object) -> list[Object | None]:
        """A class's bases, or the classes of a value. One that cannot be told is None."""
        found = (self._in_scope(subject, name) for name in subject.binding.types if name != "object")
        classes = (cls and _RUNTIME_BASES.get(cls.name, cls) for cls in found)
        return [cls if cls and cls.kind in {"class", "stdlib"} else None for cls in classes]

    def _read(self, name: str, stub: bool) -> Object | None:
        files = self.finder.find(name)
        file = files and (files.stub if stub else files.source or files.stub)
        if files is None or file is None:
            flags = ("opaque",) if files and files.binary else ()
            return Object(name, Binding("module", flags=flags), files.binary) if files and not stub else None
        module = Object(name, bindings_of(name, file, self.python, self.finder.files), file)
        self.unreadable += [module] if module.binding.value else []
        return module

    def _walk(self, owner: Object | None, parts: list[str], inside: bool) -> Object | None:
        if owner is None or not parts:
            return owner
        # In `a.b.c`, `b` is a submodule if there is one, although `a` may also have a function of that name.
        submodule = self.module(f"{owner.name}.{parts[0]}") if parts[1:] and owner.kind == "module" else None
        if found := self._walk(submodule, parts[1:], inside):
            return found
        member = self.member(owner, parts[0], inside=inside)
        return None if member == submodule else self._walk(member, parts[1:], inside)

    def _candidates(self, owner: Object, name: str, inside: bool) -> Iterator[Object | None]:
        if owner.kind == "module":
            yield from self._in_module(owner, name, inside)
            yield self.module(f"{owner.name}.{name}")
            if name in (owner.binding.exports or ()) or (inside and owner.is_opaque):
                yield owner.child(name, _OPAQUE)
        elif owner.kind == "stdlib":
            yield found if _exists(found := Object.standard(f"{owner.name}.{name}"), self.python) else None
        elif owner.kind == "class":
            yield self._in_class(owner, name)
        elif not owner.is_opaque:
            yield from (self.member(cls, name) for cls in self.classes_named(owner) if cls)

    def _in_class(self, cls: Object, name: str) -> Object | None:
        assigned = None
        for ancestor in self.mro(cls):
            bound = (self._follow(found) for view in self.views(ancestor) for found in view.bound(name))
            found = self.member(ancestor, name) if ancestor.kind == "stdlib" else _best(bound)
            if found and "instance" not in found.binding.flags:
                return found if found.kind != "stdlib" or assigned is None else assigned
            assigned = assigned or found
        return assigned

    def _in_module(self, module: Object, name: str, inside: bool) -> Iterator[Object | None]:
        for view in self.views(module):
            bound = [found for found in view.bound(name) if inside or "hidden" not in found.binding.flags]
            starred = (self._through_star(star, name) for star in view.bound(STARS))
            for found in itertools.chain(map(self._follow, bound), starred):
                if found and found.kind == "stdlib":
                    # Of several imports, some are for other versions of Python.
                    is_stale = len(bound) > 1 and not _exists(found, self.python)
                    found = None if is_stale else self._declared(view, name) or found
                yield found

    def _declared(self, module: Object, name: str) -> Object | None:
        """The stub knows better than an import from the standard library, which code may rebind, like `numpy.bool`."""
        stubs = itertools.islice(self.views(module), 1, None)
        return _best(self._follow(found) for stub in stubs for found in stub.bound(name))

    def _through_star(self, star: Object, name: str) -> Object | None:
        source = star.binding.value
        if source.partition(".")[0] in self._standard:
            return None if name.startswith("_") else self.member(Object.standard(source), name)
        module = self.module(source)
        if module is None or not is_exported(module, name) or not self._enter((star, name)):
            return None
        try:
            return self.member(module, name)
        finally:
            self._following.remove((star, name))

    def _follow(self, found: Object) -> Object | None:
        binding = found.binding
        if binding.kind not in {"import", "alias"}:
            return found
        if not self._enter(found):
            return None
        try:
            if binding.kind == "import":
                is_sibling = binding.value.rpartition(".")[0] == found.module.name  # `from . import a as b`
                return (self.module(binding.value) if is_sibling else None) or self.find(binding.value, inside=True)
            target = self._in_scope(found, binding.value)
        finally:
            self._following.remove(found)
        if target and target.kind == "function" and target.binding.value and found.parent != found.module:
            signature = target.binding.value
            target = replace(found, binding=target.binding._replace(signature=signature, value="", overloads=()))
        if target and target.kind != "data":
            docstring = target.binding.docstring or binding.docstring
            return replace(target, binding=target.binding._replace(docstring=docstring))
        types = target.binding.types if target and target.module == found.module else ()
        return replace(found, binding=binding._replace(kind="data", types=types))

    def _in_scope(self, user: Object, written: str) -> Object | None:
        """What a dotted name means in the statement that defines `user`."""
        root, *parts = written.split(".")
        # In `class Foo(Foo)` the name means an earlier binding, so no statement may answer for itself.
        earlier = [found for found in user.parent.bound(root) if found != user] if user.parent else []
        owner = _best(self._follow(found) for found in earlier if "instance" not in found.binding.flags)
        if owner is None and (named := self.member(user.module, root, inside=True)) != user:
            owner = named
        if owner is None and hasattr(builtins, root):
            owner = Object.standard(f"builtins.{root}")
        if owner and owner.kind == "stdlib":
            return Object.standard(".".join([owner.name, *parts]))
        return self._walk(owner, parts, inside=True)

    def _enter(self, step: Object | tuple[Object, str]) -> bool:
        if step in self._following or len(self._following) >= MAX_DEPTH:
            self._cycles += 1
            return False
        self._following.add(step)
        return True


def is_exported(module: Object, name: str) -> bool:
    """Whether a star import may take the name."""
    exports = module.binding.exports
    return name in (exports or ()) or (not name.startswith("_") and (exports is None or "open" in module.binding.flags))


def _best(candidates: Iterable[Object | None]) -> Object | None:
    """The first, except that an undocumented value, often a wrapper or a placeholder, yields to a real definition."""
    fallback = None
    for found in filter(None, candidates):
        if found.kind != "data" or found.binding.docstring:
            return fallback if fallback and found.kind == "module" and not fallback.is_opaque else found
        if fallback is None or fallback.is_opaque or (found.binding.signature and not fallback.binding.signature):
            fallback = found
    return fallback


def _linearised(orders: list[list[Object]]) -> Iterator[Object]:
    """C3, which takes the first head where the orders conflict."""
    while orders := [order for order in orders if order]:
        heads = [order[0] for order in orders]
        chosen = next((head for head in heads if not any(head in order[1:] for order in orders)), heads[0])
        yield chosen
        orders = [[cls for cls in order if cls != chosen] for order in orders]


def _exists(standard: Object, python: str) -> bool:
    from stdlore.stubs import typeshed

    symbol = typeshed().find(standard.name)
    if symbol is None or symbol.name.startswith("builtins.object."):  # `object` comes after all other bases.
        return False
    return symbol.exists(python) or python not in typeshed().versions
