"""Says what an installed package has in place of a name that it lacks, and why the name may still exist."""

import sys

from stdlore.errors import NotFoundError
from stdlore.packages.installed import Package
from stdlore.packages.static.members import class_names, module_names, submodules
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.text import code_span, printable, sentences, shorten


def explain_miss(resolver: Resolver, package: Package, name: str) -> NotFoundError:
    path, owner, missing = _deepest(resolver, name)
    message = f"The installed {package.label} has no {code_span(shorten(name, 120))}."
    caveat = owner and _caveat(resolver, owner, path)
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


def _caveat(resolver: Resolver, owner: Object, path: str) -> str | None:
    if resolver.unreadable:
        broken, running = resolver.unreadable[0], "{}.{}".format(*sys.version_info)
        return f"Python {running}, which runs stdlore, could not parse `{broken.file}`: {broken.binding.value}."
    if owner.is_opaque:
        return f"`{path}` is compiled or made at run time, and no stub describes it."
    holders = _holders(resolver, owner)
    if any(holder.file and holder.file.suffix == ".pyi" for holder in holders[:1]):
        return f"Only a stub describes `{path}`, and it may leave members out."
    has_unknown_base = any(None in resolver.classes_named(cls) for cls in holders if cls.kind == "class")
    if has_unknown_base or not holders or any("__getattr__" in holder.binding.scope for holder in holders):
        return f"`{path}` may get more members when it runs."
    return None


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
