"""The members of an installed module or class: by name below its docstring, or as an outline with summaries."""

from collections.abc import Iterator

from stdlore.packages.static.describing import docstring_of
from stdlore.packages.static.members import class_names, module_names, submodules
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.query.outline import SUMMARY_CHARS, TIGHT_SUMMARY_CHARS
from stdlore.readers.python.docstrings import opening_of
from stdlore.text import code_span, first_sentence, shorten, without_links

_NAMES_CHARS = 1500
_ROOMY_LINES = 45
_NO_MEMBERS = ("typing.", "abc.")

Group = tuple[str, list[str]]


def member_names(resolver: Resolver, owner: Object, name: str) -> str:
    """This reads no member's own file, which keeps the first lookup of a large package quick."""
    groups = [*_groups(resolver, owner, name), *_submodule_group(resolver, owner)]
    budget = max(_NAMES_CHARS // len(groups or [0]), 300)
    lists = (f"**{title}:** {shorten(', '.join(map(code_span, names)), budget)}" for title, names in groups)
    return "\n\n".join([*lists, *_standard_bases(resolver, owner)])


def outline(resolver: Resolver, owner: Object, name: str) -> str:
    groups = list(_groups(resolver, owner, name))
    limit = SUMMARY_CHARS if sum(len(names) for _, names in groups) <= _ROOMY_LINES else TIGHT_SUMMARY_CHARS
    parts = [
        "\n".join([f"{title}:", "", *(_line(resolver, owner, member, limit) for member in names)])
        for title, names in groups
    ]
    parts += [f"{title}: {', '.join(map(code_span, names))}" for title, names in _submodule_group(resolver, owner)]
    return "\n\n".join([*parts, *_standard_bases(resolver, owner)])


def _groups(resolver: Resolver, owner: Object, name: str) -> Iterator[Group]:
    found = class_names(resolver, owner) if owner.kind == "class" else [(owner, module_names(resolver, owner))]
    for holder, names in found:
        if names:
            yield f"Members of `{name}`" if holder == owner else f"Inherited from `{holder.name}`", names


def _submodule_group(resolver: Resolver, owner: Object) -> Iterator[Group]:
    if owner.kind == "module" and (names := submodules(resolver, owner.name)):
        yield "Submodules", [name.rpartition(".")[2] for name in names]


def _standard_bases(resolver: Resolver, owner: Object) -> list[str]:
    bases = [base.name for base in resolver.mro(owner) if base.kind == "stdlib"] if owner.kind == "class" else []
    named = [code_span(base.removeprefix("builtins.")) for base in bases if not base.startswith(_NO_MEMBERS)]
    return [f"It also inherits the members of {', '.join(named)}."] if named else []


def _line(resolver: Resolver, owner: Object, name: str, limit: int) -> str:
    member = resolver.member(owner, name)
    label = code_span(f"{name}()" if member and member.kind == "function" else name)
    opening = opening_of(docstring_of(resolver, member)) if member else ""
    return f"- {label} {first_sentence(without_links(opening), limit)}".rstrip()
