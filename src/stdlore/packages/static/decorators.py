"""The methods that a class decorator adds, where its source plainly assigns them."""

import ast
import copy
from collections.abc import Iterator

from stdlore.packages.static.bindings import ADDED_BY


def additions(body: list[ast.stmt]) -> Iterator[ast.ClassDef]:
    """For each of a module's functions that gives methods to its argument, a class that has those methods."""
    for function in _functions(body):
        # A decorator that takes options does its work in an inner function.
        methods = [method for level in (function, *_functions(function.body)) for method in _assigned(level)]
        if methods:
            holder = ast.parse("class _: ...").body[0]
            assert isinstance(holder, ast.ClassDef)
            holder.name, holder.body[:] = ADDED_BY + function.name, methods
            yield holder


def _assigned(function: ast.FunctionDef) -> Iterator[ast.FunctionDef]:
    """`cls.name = inner`, with no condition. A decorated inner function may be a wrapper with another signature."""
    subject = next((parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)), None)
    inner = {found.name: found for found in _functions(function.body) if not found.decorator_list}
    for statement in function.body:
        match statement:
            case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=owner), attr=name)], value=ast.Name(id=value)):
                if owner == subject and value in inner and not name.startswith("_"):
                    method = copy.copy(inner[value])
                    method.name = name
                    yield method


def _functions(body: list[ast.stmt]) -> list[ast.FunctionDef]:
    return [statement for statement in body if isinstance(statement, ast.FunctionDef)]
