"""Says what an installed package has in place of a name that it lacks, and why the name may still exist."""

import re
import sys

from stdlore.errors import NotFoundError
from stdlore.packages.installed import Package
from stdlore.packages.static.bindings import STARS
from stdlore.packages.static.members import class_names, module_names, submodules
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.text import code_span, printable, sentences, shorten

_HOOKS = {"__getattr__", "__getattribute__", "__new__", "__init_subclass__"}
_OPENS_MODULE = r"\b(?:globals|locals|vars)\(\)|\bexec\(|\bsys\.modules\["
_OPENS_CLASS = r"\bsetattr\(|\.__dict__\b"


def explain_miss(resolver: Resolver, package: Package, name: str) -> NotFoundError:
    path, owner, missing = _deepest(resolver, name)
    message = f"The installed {package.label} has no {code_span(shorten(name, 120))}."
    caveat = owner and _caveat(resolver, owner, path, missing)
    near = _near(missing, _names_in(resolver, owner)) if owner else []
    hint = f"Did you mean {', '.join(code_span(f'{path}.{member}') for member in near)}?"
    search = f"Search with source {package.distribution.name}."
    if caveat:
        message = f"{code_span(shorten(name, 120))} was not found in the files of the installed {package.label}."
    return NotFoundError(printable(sentences(message, caveat) or message), hint if near else search)


def _deepest(resolver: Resolver, name: str) -> tuple[str, Object | None, str]:
    """The longest start of the name that exists, its object, and the part after it."""
    path, _, missing = name.rpartition(".")
    owner = resolver.find(path) if path else None
    return (path, owner, missing) if owner or not path else _deepest(resolver, path)


def _caveat(resolver: Resolver, owner: Object, path: str, missing: str) -> str | None:
    if resolver.unreadable:
        broken, running = resolver.unreadable[0], "{}.{}".format(*sys.version_info)
        return f"Python {running}, which runs stdlore, could not parse `{broken.file}`: {broken.binding.value}."
    if owner.is_opaque:
        return f"`{path}` is compiled or made at run time, and no stub describes it."
    holders = _holders(resolver, owner)
    if any(holder.file and holder.file.suffix == ".pyi" for holder in holders[:1]):
        return f"Only a stub describes `{path}`, and it may leave members out."
    if not holders or any(_may_gain(resolver, holder, missing) for holder in holders):
        return f"`{path}` may get more members when it runs."
    return None


def _may_gain(resolver: Resolver, holder: Object, name: str) -> bool:
    """Whether code that runs may give a module or a class this member."""
    assignment = rf"\.{re.escape(name)}(?::[^=\n]{{1,200}})? *(?:=[^=]|, )"
    if holder.kind == "module":
        package = resolver.module(holder.name.rpartition(".")[0])
        return (
            "__getattr__" in holder.binding.scope
            or _is_written(resolver, holder, _OPENS_MODULE)
            or (package is not None and _is_written(resolver, package, assignment))
            or any(_is_unread(resolver, star.binding.value) for star in holder.bound(STARS))
        )
    return (
        "metaclass" in holder.binding.flags
        or not _HOOKS.isdisjoint(holder.binding.scope)
        or None in resolver.classes_named(holder)
        or any(found is None or found.kind != "stdlib" for found in resolver.decorators(holder))
        or _is_written(resolver, holder, f"{_OPENS_CLASS}|{assignment}")
    )


def _is_written(resolver: Resolver, subject: Object, pattern: str) -> bool:
    """Anywhere in the source file that defines it."""
    file = subject.file
    return file is not None and file.suffix == ".py" and bool(re.search(pattern, resolver.finder.files.text(file)))


def _is_unread(resolver: Resolver, module: str) -> bool:
    found = resolver.find(module)
    return found is None or found.is_opaque


def _holders(resolver: Resolver, owner: Object) -> list[Object]:
    """The module or the classes that an object's members come from."""
    if owner.kind in {"module", "stdlib"}:
        return [owner]
    classes = [owner] if owner.kind == "class" else resolver.classes_named(owner) if owner.kind != "function" else []
    return [ancestor for cls in classes if cls for ancestor in resolver.mro(cls)]


def _names_in(resolver: Resolver, owner: Object) -> list[str]:
    if owner.kind == "module":
        return [*module_names(resolver, owner), *(name.rpartition(".")[2] for name in submodules(resolver, owner.name))]
    return [name for cls in _holders(resolver, owner)[:1] for _, names in class_names(resolver, cls) for name in names]


def _near(missing: str, names: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import OSA

    edits = 1 + len(missing) // 5
    typos = process.extract(missing, names, scorer=OSA.distance, processor=str.casefold, score_cutoff=edits)
    alike = process.extract(missing, names, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=72)
    return list(dict.fromkeys(name for name, *_ in (*typos, *alike)))[:5]
