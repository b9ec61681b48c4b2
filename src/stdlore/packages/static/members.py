"""The public members of a module or a class."""

from collections.abc import Iterator

from stdlore.packages.static.bindings import STARS
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver, is_exported

_NOT_API = {"tests", "test", "conftest", "setup", "vendored", "vendor"}


def module_names(resolver: Resolver, module: Object) -> list[str]:
    """Those in `__all__`; without a complete one, also what the module defines or plainly re-exports."""
    return list(dict.fromkeys(_module_names(resolver, module, set())))


def defined_names(module: Object) -> list[str]:
    """The public functions and classes that a module itself defines, whether or not `__all__` lists them."""
    first = {name: found[0] for name in module.binding.scope if _is_public(name) and (found := module.bound(name))}
    return [name for name, found in first.items() if found.kind in {"function", "class"} and _is_offered(module, name)]


def submodules(resolver: Resolver, module: str) -> list[str]:
    """The full names of the public ones."""
    children = {child.name.rpartition(".")[2]: child for child in resolver.finder.children(module)}
    public = (child for name, child in children.items() if _is_public(name) and name not in _NOT_API)
    return [child.name for child in public if resolver.finder.holds_code(child)]


def class_names(resolver: Resolver, cls: Object) -> Iterator[tuple[Object, list[str]]]:
    """Each class in the order of inheritance, with the names that no earlier one has."""
    seen: set[str] = set()
    for ancestor in resolver.mro(cls):
        written = dict.fromkeys(name for view in resolver.views(ancestor) for name in view.binding.scope)
        yield ancestor, [name for name in written if name not in seen and _is_listed(ancestor, name)]
        seen.update(written)


def _module_names(resolver: Resolver, module: Object, seen: set[Object]) -> Iterator[str]:
    seen.add(module)
    views = list(resolver.views(module))
    closed = next((view for view in views if view.binding.exports and "open" not in view.binding.flags), None)
    yield from (closed or module).binding.exports or ()
    for view in () if closed else views:
        yield from (name for name in view.binding.scope if _is_public(name) and _is_offered(view, name))
        for star in view.bound(STARS):
            source = resolver.module(star.binding.value) if _is_kin(module, star) else None
            if source and source not in seen:
                yield from (name for name in _module_names(resolver, source, seen) if is_exported(source, name))


def _is_offered(module: Object, name: str) -> bool:
    """An import is for the module's own use, unless it is a package's `__init__` or comes from a private module."""
    first = module.bound(name)[0]
    if "hidden" in first.binding.flags or first.kind != "import":
        return "hidden" not in first.binding.flags
    is_package = module.file is not None and module.file.stem == "__init__"
    return "private" not in first.binding.flags or (
        _is_kin(module, first) and (is_package or "._" in first.binding.value)
    )


def _is_kin(module: Object, imported: Object) -> bool:
    return imported.binding.value.partition(".")[0].lstrip("_") == module.name.partition(".")[0].lstrip("_")


def _is_listed(cls: Object, name: str) -> bool:
    """A special method is listed when it has a docstring. The constructor is described with the class."""
    is_special = name.startswith("__") and name.endswith("__") and name not in {"__init__", "__new__"}
    return _is_public(name) or (is_special and any(binding.docstring for binding in cls.binding.bound(name)))


def _is_public(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_")
