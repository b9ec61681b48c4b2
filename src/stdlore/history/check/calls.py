"""Match the arguments of a call with the parameters that each version takes."""

import ast
from typing import NamedTuple

from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import Value
from stdlore.stubs import records
from stdlore.stubs.records import Definition

_POSITIONAL = {records.POSITIONAL_ONLY, records.EITHER}
_BY_KEYWORD = {records.EITHER, records.KEYWORD_ONLY}


class Call(NamedTuple):
    node: ast.expr
    positional: list[Value]
    keywords: dict[str, Value]
    is_open: bool = False
    """It unpacks `*` or `**`, so it may pass more than is listed here."""

    def argument(self, position: int, keyword: str = "") -> Value:
        return self.positional[position] if position < len(self.positional) else self.keywords.get(keyword)


class Mismatch(NamedTuple):
    kind: str
    """keyword, surplus or missing."""
    parameter: str = ""


def mismatches(call: Call, api: Api) -> list[list[Mismatch]]:
    """For each overload."""
    shape = len(call.positional), call.is_open, *call.keywords
    if shape not in api.shapes:
        api.shapes[shape] = [_mismatches(call, overload) for overload in api.overloads]
    return api.shapes[shape]


def _mismatches(call: Call, overload: Definition) -> list[Mismatch]:
    kinds = {name: kind for name, kind, _ in overload.arguments}
    slots = [name for name, kind in kinds.items() if kind in _POSITIONAL]
    found = []
    if records.ANY_KEYWORD not in kinds.values():
        found += [Mismatch("keyword", name) for name in call.keywords if kinds.get(name) not in _BY_KEYWORD]
    if len(call.positional) > len(slots) and records.VARIADIC not in kinds.values():
        found.append(Mismatch("surplus"))
    if found or call.is_open:
        return found
    given = {*slots[: len(call.positional)], *call.keywords}
    required = (name for name, kind, default in overload.arguments if not default and kind in _POSITIONAL | _BY_KEYWORD)
    return [Mismatch("missing", name) for name in required if name not in given]


def bind(call: Call, overloads: list[Definition]) -> dict[str, Value]:
    """The arguments by the names of their parameters, under every name that an overload gives them."""
    bound = call.keywords | ({} if overloads else {str(index): value for index, value in enumerate(call.positional)})
    for overload in overloads:
        slots = (name for name, kind, _ in overload.arguments if kind in _POSITIONAL or kind == records.VARIADIC)
        bound.update(zip(slots, call.positional, strict=False))
    return bound
