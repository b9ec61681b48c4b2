"""Tests of the version and the platform, worked out for every interpreter at once."""

import ast
import functools
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from stdlore.history.check import targets
from stdlore.history.check.stdlib import Api
from stdlore.history.check.targets import INTERPRETERS, Interpreter
from stdlore.history.check.values import NO_LITERAL, Condition, Reading, Value, literal
from stdlore.stubs import worlds

EITHER_WAY = Condition(targets.ALL, targets.ALL)
OPAQUE = Condition(0, 0)
"""A guard that cannot be worked out. Nothing under it is reported."""


class _VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str = "final"
    serial: int = 0


def _reading(sample: Callable[[Interpreter], Any]) -> Reading:
    return Reading(tuple(map(sample, INTERPRETERS)))


VARIABLES = {
    "sys.version_info": _reading(lambda it: _VersionInfo(*it.release)),  # pyright: ignore[reportArgumentType]
    "sys.hexversion": _reading(lambda it: int.from_bytes([*it.release, 0xF0])),
    "sys.version": _reading(lambda it: ".".join(map(str, it.release)) + " (main)"),
    "sys.platform": _reading(lambda it: it.platform),
    "sys.implementation.name": _reading(lambda _: "cpython"),
    "os.name": _reading(lambda it: "nt" if it.platform == "win32" else "posix"),
}
FUNCTIONS = {
    "platform.system": _reading(lambda it: "Windows" if it.platform == "win32" else it.platform.title()),
    "platform.python_implementation": _reading(lambda _: "CPython"),
    "platform.python_version": _reading(lambda it: ".".join(map(str, it.release))),
    "platform.python_version_tuple": _reading(lambda it: tuple(map(str, it.release))),
}
READABLE = {*_VersionInfo._fields, "startswith", "endswith", "lower"}

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, group: item in group,
    ast.NotIn: lambda item, group: item not in group,
}
_FLAG_NAME = re.compile(
    r"(?i:(?:^|_)py(?:thon)?_?(?:\d|v(?:er|$)|[gl][te]|minor))|^_*(?:HAS|HAVE|CAN|SUPPORTS)_|_(?:AVAILABLE|SUPPORTED)$"
    r"|(?i:^_*(?:is_?|on_)?(?:pypy|jython))|^(?:PY(?!THON|TEST)[A-Z]+|MYPY|TYPE_CHECKING)$"
)


@functools.lru_cache(maxsize=4096)
def unknown(name: str) -> Value:
    """The value of a name from elsewhere. One like PY311 or HAS_ZSTD is a guard, whatever it holds."""
    return OPAQUE if _FLAG_NAME.search(name) else None


def variable(api: Api) -> Value:
    if api.qualified == "typing.TYPE_CHECKING":
        return Condition(0, targets.ALL)
    return VARIABLES.get(api.qualified, api)


def derive(function: Callable[..., Any], *values: Value) -> Value:
    """Apply a function to readings and literals, interpreter by interpreter."""
    if any(not isinstance(value, Reading) and literal(value) is NO_LITERAL for value in values):
        return OPAQUE
    columns = [
        value.samples if isinstance(value, Reading) else [literal(value)] * len(INTERPRETERS) for value in values
    ]
    try:
        return Reading(tuple(map(function, *columns)))
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return OPAQUE


def gather(items: list[Value]) -> Value:
    """A flat tuple, such as `(info.major, info.minor)`."""
    is_nested = any(isinstance(item, Reading) and isinstance(item.samples[0], tuple) for item in items)
    return OPAQUE if is_nested else derive(lambda *samples: samples, *items)


def is_guard(value: Value) -> bool:
    return isinstance(value, Reading | Condition)


def tells_version(value: Value) -> bool:
    """Whether it differs between two versions on one platform."""
    return isinstance(value, Reading) and value.samples[0] != value.samples[len(worlds.PLATFORMS)]


def compare(operators: Sequence[ast.cmpop], operands: Sequence[Value]) -> Condition:
    pairs = zip(operators, operands, operands[1:], strict=False)
    return conjoin([_compare(_COMPARISONS.get(type(op)), left, right) for op, left, right in pairs])


def _compare(function: Callable[[Any, Any], Any] | None, left: Value, right: Value) -> Condition:
    return truth(derive(function, left, right)) if function else OPAQUE


def truth(value: Value) -> Condition:
    if isinstance(value, Reading):
        holds = sum(it.bit for it, sample in zip(INTERPRETERS, value.samples, strict=True) if sample)
        return Condition(holds, targets.ALL & ~holds)
    return value if isinstance(value, Condition) else EITHER_WAY


def negate(condition: Condition) -> Condition:
    return Condition(condition.fails, condition.holds)


def conjoin(conditions: Sequence[Condition]) -> Condition:
    holds, fails = targets.ALL, 0
    for condition in conditions:
        holds, fails = holds & condition.holds, fails | holds & condition.fails
    return Condition(holds, fails)
