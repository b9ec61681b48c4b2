"""The compiled form of a stub. It is stored as plain tuples, in the order of these fields."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from stdlore.stubs.worlds import Worlds

POSITIONAL_ONLY, EITHER, KEYWORD_ONLY, VARIADIC, ANY_KEYWORD = "positional", "either", "keyword", "*", "**"
STAR_IMPORTS, EXPORTS = "*", "__all__"
"""Keys of a module's scope that no definition can have."""

Row = tuple[Any, ...]
Scope = Mapping[str, list[Row]]


class Parameter(NamedTuple):
    name: str
    kind: str
    default: str
    """As written. Empty for a required parameter."""


class Definition(NamedTuple):
    """One statement that binds a name: an overload, or one branch of a version guard."""

    where: Worlds
    kind: str
    """module, class, function, method, property or data; before it is resolved, also import, alias or absent."""
    module: str
    path: str
    """The name within the module."""
    type: str = ""
    """A dotted name as written: a value's or a result's class, a class's metaclass, or an alias's target."""
    flags: tuple[str, ...] = ()
    deprecated: str = ""
    arguments: tuple[Row, ...] = ()
    item: str = ""
    """Like `type`, for what iterating over the value or the result gives."""
    bases: tuple[str, ...] = ()
    scope: Scope | None = None

    @property
    def name(self) -> str:
        return f"{self.module}.{self.path}" if self.path else self.module

    @property
    def parameters(self) -> list[Parameter]:
        return [Parameter(*argument) for argument in self.arguments]

    @property
    def signature(self) -> str:
        """The parameters in brackets, without annotations."""
        parts, previous = [], ""
        for name, kind, default in self.arguments:
            if previous == POSITIONAL_ONLY != kind:
                parts.append("/")
            if kind == KEYWORD_ONLY and previous not in {KEYWORD_ONLY, VARIADIC}:
                parts.append("*")
            parts.append(kind + name if kind in {VARIADIC, ANY_KEYWORD} else f"{name}={default}" if default else name)
            previous = kind
        return f"({', '.join([*parts, '/'] if previous == POSITIONAL_ONLY else parts)})"

    def within(self, where: Worlds) -> "Definition":
        return Definition(self.where & where, *self[1:])
