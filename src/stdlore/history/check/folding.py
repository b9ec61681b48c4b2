"""Arithmetic on literals, at a bounded cost. A result that is too large is cut to a size that still shows it."""

import ast
import math
import operator

from stdlore.history.check.values import NO_LITERAL, Value, literal

MAX_DIGITS = 4300
"""The interpreter's limit on converting between int and text."""
TOO_LONG = 10**MAX_DIGITS
LONGEST_TEXT = MAX_DIGITS + 1

_HUGE = TOO_LONG * 1000
_EXACT = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_FIRST_LONG_FACTORIAL = 1559
_MOST_ITEMS = 20


def fold(kind: type[ast.operator], left: object, right: object) -> object:
    if isinstance(left, str):
        return _fold_text(kind, left, right)
    if type(left) is not int or type(right) is not int or abs(right) >= _HUGE:
        return NO_LITERAL
    if kind in _EXACT:
        return max(min(_EXACT[kind](left, right), _HUGE), -_HUGE)
    if kind not in {ast.Pow, ast.LShift} or left < 1 or right < 0:
        return NO_LITERAL
    bits = math.log2(left) * min(right, _HUGE.bit_length()) if kind is ast.Pow else left.bit_length() + right
    if bits >= _HUGE.bit_length():
        return _HUGE
    return left << right if kind is ast.LShift else left ** min(right, _HUGE.bit_length())


def gather(items: list[Value]) -> object:
    """A short sequence of literals as a tuple. Nesting is limited, or doubling one would make comparing it endless."""
    found = tuple(map(literal, items))
    inner = (part for item in found if type(item) is tuple for part in item)
    return NO_LITERAL if len(found) > _MOST_ITEMS or NO_LITERAL in found or tuple in map(type, inner) else found


def factorial(number: object) -> object:
    return _HUGE if type(number) is int and number >= _FIRST_LONG_FACTORIAL else NO_LITERAL


def _fold_text(kind: type[ast.operator], left: str, right: object) -> object:
    if kind is ast.Add and isinstance(right, str):
        return left[:LONGEST_TEXT] if len(left) >= LONGEST_TEXT else left + right
    if kind is ast.Mult and type(right) is int and left:
        return left[:LONGEST_TEXT] * min(max(right, 0), LONGEST_TEXT // len(left) + 1)
    return NO_LITERAL
