"""A whole distribution as pages: one for each public module and class, with each object under its shortest name."""

from collections.abc import Iterator

from stdlore.model import Page
from stdlore.packages.static.describing import describe, kind_of
from stdlore.packages.static.members import class_names, defined_names, module_names, submodules
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.project.distributions import Distribution
from stdlore.readers.python.description import Description, to_body

MAX_MODULES = 20_000
_DEEPEST_MODULE = 12
_MOST_PATHS = 8


class Survey:
    """What other distributions define is only named, so that none of their text can go stale here."""

    def __init__(self, resolver: Resolver, distribution: Distribution) -> None:
        self._resolver, self._distribution = resolver, distribution
        self._names: dict[Object, list[str]] = {}
        self._pages: dict[Object, list[Object]] = {}
        for module in self._modules():
            self._add_module(module)
        self._add_classes()

    def slugs(self) -> frozenset[str]:
        return frozenset(self._names[owner][0] for owner in self._pages)

    def pages(self) -> Iterator[Page]:
        for owner, members in self._pages.items():
            yield Page(self._names[owner][0], "python", to_body([*map(self._describe, (owner, *members))]))

    def _describe(self, subject: Object) -> Description:
        name, *aliases = dict.fromkeys(self._names[subject])
        if self._distribution.holds(subject.name):
            return describe(self._resolver, subject, name)._replace(aliases=aliases)
        kind = "data" if subject.kind == "stdlib" else kind_of(subject)
        return Description(
            name, kind, docstring=f"It is ``{subject.name}``, from outside this package.", aliases=aliases
        )

    def _modules(self) -> Iterator[Object]:
        """Breadth first, so that the first name of an object is its shortest."""
        names = list(self._distribution.modules)
        for count, name in enumerate(names):
            if count < MAX_MODULES and name.count(".") < _DEEPEST_MODULE:
                yield from filter(None, [self._resolver.module(name)])
                names += submodules(self._resolver, name)

    def _add_module(self, module: Object) -> None:
        if self._resolver.find(module.name) != module:  # A function has taken its name, as in `from .run import run`.
            return
        self._names[module], self._pages[module] = [module.name], []
        self._add_members(module, [*dict.fromkeys([*module_names(self._resolver, module), *defined_names(module)])])

    def _add_classes(self) -> None:
        """Bases come before their subclasses, so that an inherited member is described with the base."""
        done: set[Object] = set()
        while waiting := [cls for cls in self._pages if cls.kind == "class" and cls not in done]:
            waiting.sort(key=lambda cls: (self._names[cls][0].count("."), len(self._resolver.mro(cls))))
            for cls in waiting:
                self._add_members(cls, [name for _, names in class_names(self._resolver, cls) for name in names])
            done.update(waiting)

    def _add_members(self, owner: Object, names: list[str]) -> None:
        """Under each of the owner's names, or a comparison would take a class's move for its members' removal."""
        for name in names:
            member = self._resolver.member(owner, name)
            if member is None or member.kind == "module":
                continue
            if member not in self._names and member.kind == "class" and self._distribution.holds(member.name):
                self._pages[member] = []
            elif member not in self._names:
                self._pages[owner].append(member)
            paths = [f"{path}.{name}" for path in self._names[owner][:_MOST_PATHS]]
            self._names.setdefault(member, []).extend(paths)
