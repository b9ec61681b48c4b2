"""A definition, with the place where it was found."""

from dataclasses import dataclass, field
from pathlib import Path

from stdlore.packages.static.bindings import Binding


@dataclass(frozen=True, slots=True)
class Object:
    """A module, or a binding in one. An object of the standard library has the kind `stdlib`, and only a name."""

    name: str
    """Where it is defined, which is often not where users import it from."""
    binding: Binding = field(compare=False)
    file: Path | None = None
    line: int = 0
    parent: "Object | None" = field(default=None, compare=False)

    @classmethod
    def standard(cls, name: str) -> "Object":
        return cls(name, Binding("stdlib"))

    @property
    def kind(self) -> str:
        return self.binding.kind

    @property
    def module(self) -> "Object":
        return self.parent.module if self.parent else self

    @property
    def is_opaque(self) -> bool:
        """Known to exist, but compiled or made at run time."""
        return "opaque" in self.binding.flags

    def bound(self, name: str) -> list["Object"]:
        return [self.child(name, binding) for binding in self.binding.bound(name)]

    def child(self, name: str, binding: Binding) -> "Object":
        return Object(f"{self.name}.{name}", binding, self.file, binding.line, self)
