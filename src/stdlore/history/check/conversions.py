"""Recognise conversions to and from text whose result depends on the version, however they are spelled."""

import itertools
import string

from stdlore.history.check import patterns
from stdlore.history.check.calls import Call
from stdlore.history.check.changes import report
from stdlore.history.check.flow import Flow, Node
from stdlore.history.check.folding import MAX_DIGITS, TOO_LONG
from stdlore.history.check.values import UNBOUND, Instance, LocalInstance, Value, as_object, is_a, literal

_MOST_FIELDS = 20
_PLAIN_ENUMS = ("enum.IntEnum", "enum.IntFlag", "enum.StrEnum")


class Conversions:
    def __init__(self, flow: Flow, source: str) -> None:
        self._flow = flow
        self._sets_digit_limit = "set_int_max_str_digits" in source

    def call(self, builtin: str, call: Call) -> None:
        first = call.argument(0)
        if builtin in {"str", "print"}:
            for value in call.positional:
                self._stringify(call.node, value)
        elif builtin == "format":
            self.field(call.node, first, "", literal(call.argument(1)) if len(call.positional) > 1 else "")
        elif builtin == "repr":
            self._write_digits(call.node, first)
        elif builtin == "int" and len(call.positional) == 1 and not call.keywords:
            self._make_integer(call.node, first)

    def field(self, node: Node, value: Value, conversion: str, specification: object) -> None:
        """One replacement field, or one call of `format`."""
        if conversion == "s":
            self._stringify(node, value)
        elif conversion not in {"r", "a"}:
            self._format(node, as_object(value), specification)

    def percent_format(self, node: Node, template: Value, values: Value) -> None:
        if isinstance(text := literal(template), str) and "%s" in text:
            is_tuple = is_a(values, "builtins.tuple")
            self._stringify(node, values.item if isinstance(values, Instance) and is_tuple else values)

    def format_method(self, template: object, call: Call) -> None:
        for position, (name, specification, conversion) in enumerate(_fields(template)):
            index = (
                int(name) if len(name) == 1 and name in string.digits else len(call.positional) if name else position
            )
            self.field(call.node, call.argument(index, name), conversion, specification)

    def _stringify(self, node: Node, value: Value) -> None:
        value = as_object(value)
        self._write_digits(node, value)
        if is_a(value, "enum.IntEnum", "enum.IntFlag") and _inherits_text(value):
            report(self._flow, "int-enum-str", node)

    def _format(self, node: Node, value: Value, specification: object) -> None:
        if is_a(value, "enum.Enum"):
            is_mixed = is_a(value, "builtins.str", "builtins.int", "builtins.float") and not is_a(value, *_PLAIN_ENUMS)
            if is_mixed and _inherits_text(value):
                report(self._flow, "enum-format", node)
        elif specification == "":
            self._write_digits(node, value)
        elif isinstance(specification, str):
            for key in patterns.specification_features(specification):
                report(self._flow, key, node)
            if isinstance(value, Instance) and is_a(value, "fractions.Fraction"):
                report(self._flow, "fraction-format", node)

    def _write_digits(self, node: Node, value: Value) -> None:
        if isinstance(number := literal(value), int) and abs(number) >= TOO_LONG and not self._sets_digit_limit:
            report(self._flow, "long-integer", node)

    def _make_integer(self, node: Node, value: Value) -> None:
        if isinstance(text := literal(value), str) and len(text) > MAX_DIGITS and not self._sets_digit_limit:
            report(self._flow, "long-integer", node)
        elif isinstance(value, LocalInstance) and not value.cls.lineage:
            hooks = value.cls.members.keys() & {"__trunc__", "__int__", "__index__"}
            if hooks == {"__trunc__"}:
                report(self._flow, "int-trunc", node)


def _fields(template: object) -> list[tuple[str, str, str]]:
    text = template if isinstance(template, str) else ""
    try:
        parts = list(itertools.islice(string.Formatter().parse(text), _MOST_FIELDS))
    except ValueError:
        return []
    return [
        (name, specification or "", conversion or "")
        for _, name, specification, conversion in parts
        if name is not None
    ]


def _inherits_text(value: Value) -> bool:
    """An object whose `__str__` and `__format__` are surely those of `enum`."""
    if isinstance(value, LocalInstance):
        return None not in value.cls.lineage and value.cls.own("__str__") is value.cls.own("__format__") is UNBOUND
    return isinstance(value, Instance) and not value.cls.name.startswith("re.")
