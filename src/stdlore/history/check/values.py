"""What the checker knows about the value of an expression. None means that it knows nothing."""

import enum
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stdlore.history.check.stdlib import Api
from stdlore.history.check.targets import Targets

_LONGEST_LINEAGE = 40


class _Mark(enum.Enum):
    UNBOUND = enum.auto()
    NO_LITERAL = enum.auto()


UNBOUND, NO_LITERAL = _Mark.UNBOUND, _Mark.NO_LITERAL


class Instance(NamedTuple):
    """An object of a class of the standard library."""

    cls: Api
    is_exact: bool = False
    """It is of that class itself, and so has no members that a subclass might add."""
    literal: Any = NO_LITERAL
    item: "Value" = None
    """What iterating over it gives."""


class Method(NamedTuple):
    """A method of the standard library, taken from an object."""

    api: Api
    receiver: "Value"


class Alias(NamedTuple):
    """A subscripted type, such as `list[Path]`, with its first argument."""

    origin: Api
    argument: "Value"


class Coroutine(NamedTuple):
    result: "Value"


class Function(NamedTuple):
    """A function that the checked code defines."""

    result: "Value"


class Condition(NamedTuple):
    """The interpreters on which a test may hold, and those on which it may not."""

    holds: Targets
    fails: Targets


class Reading(NamedTuple):
    """A value that depends on the interpreter alone, such as `sys.version_info[:2]`: one for each of them."""

    samples: tuple[Any, ...]


@dataclass(eq=False, slots=True)
class LocalClass:
    """A class that the checked code defines."""

    lineage: list["LocalClass | Api | None"]
    """Its bases, with those of its local bases."""
    members: dict[str, "Value"] = field(default_factory=dict)
    dataclass_options: dict[str, object] | None = None
    has_metaclass: bool = False
    overridden: Container[str] = ()
    """For the bases as `super()` shows them: the members of the class that calls it."""

    @classmethod
    def deriving(cls, bases: list["Value"]) -> "LocalClass":
        lineage: list[LocalClass | Api | None] = []
        for base in bases:
            origin = base.origin if isinstance(base, Alias) else base
            if isinstance(origin, LocalClass):
                lineage += [origin, *origin.lineage]
            elif not (isinstance(origin, Api) and origin.qualified in {"typing.Generic", "typing.Protocol"}):
                lineage.append(origin if isinstance(origin, Api) and origin.kind == "class" else None)
        distinct = list(dict.fromkeys(lineage))
        return cls(distinct if len(distinct) <= _LONGEST_LINEAGE else [None])

    def own(self, name: str) -> "Value":
        """The member, if the checked code gives it."""
        owners = (cls for cls in (self, *self.lineage) if isinstance(cls, LocalClass))
        return next((cls.members[name] for cls in owners if name in cls.members), UNBOUND)

    @property
    def stdlib_bases(self) -> list[Api]:
        """Empty if any base is unknown, because that one may supply any member."""
        return [] if None in self.lineage else [base for base in self.lineage if isinstance(base, Api)]


class LocalInstance(NamedTuple):
    cls: LocalClass


Value = (
    Api
    | Instance
    | Method
    | Alias
    | Coroutine
    | Function
    | Condition
    | Reading
    | LocalClass
    | LocalInstance
    | _Mark
    | None
)

_TRANSPARENT = {"typing.Optional", "typing.Final", "typing.ClassVar", "typing.Annotated"}
_COLLECTIONS = {"list", "set", "frozenset", "deque", "Iterable", "Iterator", "Generator", "Sequence", "Collection"}


def join(*values: Value) -> Value:
    """What is true of all of them. None, the object, is left aside: code tests for it before it uses a value."""
    if None in values:
        return None
    telling = [value for value in values if value is not UNBOUND and literal(value) is not None]
    if not telling:
        return next((value for value in values if value is not UNBOUND), None)
    first = telling[0]
    if all(value is first or (type(value) is type(first) and value == first) for value in telling):
        return first
    if all(isinstance(value, Coroutine) for value in telling):
        return Coroutine(None)
    classes = {value.cls.qualified if isinstance(value, Instance) else None for value in telling}
    return Instance(first.cls) if isinstance(first, Instance) and len(classes) == 1 else None


def literal(value: Value) -> Any:
    return value.literal if isinstance(value, Instance) else NO_LITERAL


def as_object(value: Value) -> Value:
    """See a variable of the standard library, such as `sys.stdout`, as an instance of its class."""
    if isinstance(value, Api) and value.is_data:
        return Instance(value.value_class) if value.value_class else None
    return value


def instance_of(annotation: Value) -> Value:
    """The value that an annotation describes."""
    match annotation:
        case Api(kind="class") if not annotation.is_vague:
            return Instance(annotation)
        case LocalClass():
            return LocalInstance(annotation)
        case Alias(origin, argument) if origin.qualified in _TRANSPARENT:
            return instance_of(argument)
        case Alias(Api(kind="class", is_vague=False) as origin, argument):
            is_collection = origin.qualified.rpartition(".")[2] in _COLLECTIONS
            return Instance(origin, item=instance_of(argument) if is_collection else None)
    return None


def is_a(value: Value, *classes: str) -> bool:
    """Whether a class, or an object's class, is known to derive from one of these, given by their defining names."""
    match value:
        case Api(kind="class") as cls:
            return not cls.ancestors.isdisjoint(classes)
        case Instance(cls) | LocalInstance(cls):
            return is_a(cls, *classes)
        case LocalClass(lineage):
            return any(isinstance(base, Api) and is_a(base, *classes) for base in lineage)
    return False


def is_named(value: Value, *names: str) -> bool:
    """Whether it is one of these functions or classes, given by their defining names."""
    api = value.api if isinstance(value, Method) else value
    return isinstance(api, Api) and api.qualified in names
