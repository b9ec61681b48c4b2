"""Phrases by which the docs say which arguments a change concerns, each with a test of an argument.

A test gives None where it cannot tell.
"""

import re
from collections.abc import Callable

from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import (
    NO_LITERAL,
    Coroutine,
    Function,
    Instance,
    LocalClass,
    LocalInstance,
    Method,
    Value,
    as_object,
    is_a,
    literal,
)

Test = Callable[[Value], bool | None]


def _is_known(value: Value) -> bool:
    if isinstance(value, LocalInstance):
        return None not in value.cls.lineage
    if isinstance(value, Instance):
        return not value.cls.qualified.startswith("typing.")
    return isinstance(value, Api | Coroutine | Function | LocalClass | Method)


def _of_class(*classes: str) -> Test:
    return lambda value: is_a(value, *classes) if _is_known(value := as_object(value)) else None


def _holding(test: Test) -> Test:
    """The argument itself, or what a collection holds."""

    def holds(value: Value) -> bool | None:
        is_collection = isinstance(value, Instance) and is_a(value, "typing.Iterable")
        return test(value.item) if isinstance(value, Instance) and is_collection else test(value)

    return holds


def _written(test: Callable[[object], object]) -> Test:
    return lambda value: None if literal(value) is NO_LITERAL else bool(test(literal(value)))


def _text(pattern: str) -> Test:
    compiled = re.compile(pattern)
    return _written(lambda text: isinstance(text, str) and compiled.search(text))


_is_fractional = _of_class("builtins.float", "fractions.Fraction", "decimal.Decimal")


def _is_coroutine(value: Value) -> bool | None:
    return isinstance(value, Coroutine) if _is_known(value) else None


CUES: dict[str, Test] = {
    r"\bsets\b(?! (?:the|a)\b)": _of_class("typing.AbstractSet"),
    r"non-integer types|\b[Ff]loats\b": lambda value: bool(_holding(_is_fractional)(value)),
    r"path-like": _of_class("pathlib.PurePath"),
    r"bytes-like|ASCII bytes": _of_class("builtins.bytes", "builtins.bytearray", "builtins.memoryview"),
    r"\bcoroutine objects\b": _holding(_is_coroutine),
    r"\bgenerators\b|Any iterable": _of_class("typing.Iterator"),
    r"\ba `?tuple`? of\b": _of_class("builtins.tuple"),
    r"can be a string\b": _of_class("builtins.str"),
    r"\bon instances\b": lambda value: isinstance(value, LocalInstance),
    r"(?:[Pp]assing|accepts|using) `None`": lambda value: literal(value) is None,
    r"\bNegative\b": _written(lambda number: isinstance(number, int | float) and number < 0),
    r"\b[Aa]n empty\b": _written(lambda text: text in {"", b""} if isinstance(text, str | bytes) else False),
    r"single (?:data point|element)": _written(lambda items: isinstance(items, tuple) and len(items) == 1),
    r"single dot": _text(r"\.\Z"),
    r"ends with a pathname components separator": _text(r"[/\\]\Z"),
    r"\bis relative\b": _text(r"\A(?![/\\]|\w:)"),
    r"integer string conversion": _text(r"\A\d{4301}"),
    r"\bnan\b": lambda value: isinstance(value, Api) and value.name == "math.nan",
    r"null bytes": _text("\0"),
    r"\bUnderscores\b": _text("_"),
    r"around the slash": _text(" /|/ "),
    r"named placeholders": _text(r"[\s(,=]:[A-Za-z]"),
    r"day of (?:the )?month without a year": _text(r"\A(?!.*%[YyGcxF]).*%d"),
    r"[Ll]eading .*space": _text(r"\A[\x00-\x20]"),
    r"Group \*?id|group \*?name": _text(r"\\g<(?![A-Za-z_]\w*>|\d+>)"),
    r"blank lines containing": _text(r"(?m)^[ \t]*[^\S \t\n]\s*$"),
    r"only supported (?:the )?format": _text(
        r"\A(?!(?:\d{4}-\d\d-\d\d(?:\Z|.))?(?:\d\d(?::\d\d(?::\d\d(?:\.\d{3}|\.\d{6})?)?)?(?:[+-]\d\d:\d\d(?::\d\d)?)?)?\Z)"
    ),
}
