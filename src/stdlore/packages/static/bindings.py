"""What is kept of one source file. It is stored as JSON, in the order of these fields."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

STARS = "*"
"""The key under which a module's scope lists its star imports."""
ADDED_BY = "@"
"""Before a function's name, the key of a class that holds the methods which that function adds to a class."""


class Binding(NamedTuple):
    """One statement that binds a name."""

    kind: str
    """module, class, function, property or data; until it is resolved, also import or alias."""
    line: int = 0
    docstring: str = ""
    flags: Sequence[str] = ()
    """Its decorators' last names, and what is known of it, such as `async`, `field`, `hidden` or `opaque`."""
    signature: str = ""
    """What follows the name: a function's parameters and result, or a value's annotation."""
    value: str = ""
    """A value as written, the name that an import or an alias leads to, why a module could not be read, or the
    signature that a module's function has when a class takes it as a method."""
    types: Sequence[str] = ()
    """Dotted names as written: a class's bases, or the classes that a value is an instance of."""
    deprecated: str = ""
    overloads: Sequence[str] = ()
    exports: Sequence[str] | None = None
    """The names that are written out in a module's `__all__`."""
    decorators: Sequence[str] = ()
    """A class's, as dotted names."""
    scope: Mapping[str, Sequence[Sequence[Any]]] = {}
    """Each name's bindings, the likeliest to be in force first."""

    def bound(self, name: str) -> list["Binding"]:
        return [Binding(*row) for row in self.scope.get(name, ())]
