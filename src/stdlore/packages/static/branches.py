"""Straightens a module's conditional definitions, so that the last binding of a name is the one in force."""

import ast
import operator
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from stdlore.versions import version_key

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_BREAK = ast.Pass(lineno=0, col_offset=0)
"""Keeps a string that starts one branch from being the docstring of the last assignment in another."""


class Branches:
    def __init__(self, python: str) -> None:
        self.checked_only: set[int] = set()
        """The lines of statements that only a type checker sees."""
        version = version_key(python)[:2]
        self._facts = {
            "sys.version_info": (*version, 99),  # A patch release is not known, and is taken to be a late one.
            "sys.version_info[:2]": version,
            "sys.version_info[0]": version[0],
            "sys.version_info.major": version[0],
            "sys.platform": sys.platform,
            "os.name": os.name,
            "__name__": "",
        }

    def straighten(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Branches that cannot run are dropped, and fallbacks come before what they stand in for."""
        for statement in body:
            if isinstance(statement, ast.If):
                yield from self._branches(statement)
            elif isinstance(statement, ast.Try):
                fallbacks = [line for handler in reversed(statement.handlers) for line in handler.body]
                yield from self.straighten([*fallbacks, *statement.body, *statement.orelse, *statement.finalbody])
            elif isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple):
                yield from (_unpacked(target) for target in statement.targets[0].elts if isinstance(target, ast.Name))
                yield _BREAK
            else:
                if isinstance(statement, ast.ClassDef):
                    statement.body = [*self.straighten(statement.body)] or [_BREAK]
                yield statement

    def _branches(self, statement: ast.If) -> Iterator[ast.stmt]:
        holds = self._holds(statement.test)
        body = [*self.straighten(statement.body)] if holds is not False else []
        otherwise = [*self.straighten(statement.orelse)] if holds is not True else []
        condition = ast.unparse(statement.test)
        if condition.endswith("TYPE_CHECKING") and not condition.startswith("not "):
            self.checked_only.update(line.lineno for line in body)
            yield from (*body, _BREAK, *otherwise)
        else:
            yield from (*otherwise, _BREAK, *body)

    def _holds(self, test: ast.expr) -> bool | None:
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return None if (holds := self._holds(operand)) is None else not holds
            case ast.BoolOp(op=op, values=values):
                verdicts, decisive = [self._holds(value) for value in values], isinstance(op, ast.Or)
                return decisive if decisive in verdicts else None if None in verdicts else not decisive
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                try:
                    return _COMPARISONS[type(op)](self._facts[ast.unparse(left)], ast.literal_eval(right))
                except (KeyError, TypeError, ValueError):
                    return None
        return None


def _unpacked(target: ast.Name) -> ast.stmt:
    """Griffe skips `a, b = values`, so each name gets an assignment of its own."""
    return ast.copy_location(ast.Assign([target], ast.copy_location(ast.Constant(...), target)), target)
