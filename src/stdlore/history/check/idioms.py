"""Recognise code that one of the `changes` concerns: certain calls, operators and class definitions."""

import ast
import functools
import itertools
import re

from stdlore.history.check import calls, patterns, syntax, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.changes import report
from stdlore.history.check.conversions import Conversions
from stdlore.history.check.flow import Flow, Node
from stdlore.history.check.lines import Lines
from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import (
    UNBOUND,
    Alias,
    Instance,
    LocalClass,
    LocalInstance,
    Method,
    Value,
    is_a,
    is_named,
    literal,
)

_SPAWNERS = {"multiprocessing.Process", "multiprocessing.Pool", "multiprocessing.pool.Pool"}
_REGEX_FUNCTION = re.compile(r"re\.(?:compile|search|match|fullmatch|split|findall|finditer|subn?)")
_CONVERTERS = {"str", "print", "format", "repr", "int"}
_TYPE_ARGUMENTS = {"typing.Generator": 3, "typing.AsyncGenerator": 2}
_UNHASHABLE = (
    "builtins.bytearray",
    "collections.deque",
    "collections.ChainMap",
    "collections.UserDict",
    "collections.UserList",
    "array.array",
    "types.SimpleNamespace",
    "argparse.Namespace",
)


class Idioms:
    def __init__(self, flow: Flow, source: str) -> None:
        self._flow = flow
        self._sets_start_method = "set_start_method" in source
        self._regex_features = functools.cache(patterns.regex_features)
        self.conversions = Conversions(flow, source)

    def call(self, callee: Value, call: Call) -> None:
        if isinstance(callee, Method):
            self._method_call(callee, call)
        elif isinstance(callee, LocalClass) and _is_direct_path(callee):
            report(self._flow, "path-subclass", call.node)
        elif isinstance(callee, Api) and callee.name in _CONVERTERS:
            self.conversions.call(callee.name, call)
        elif isinstance(callee, Api):
            self._function_call(callee, call)

    def membership(self, node: Node, item: Value, group: Value) -> None:
        is_class = isinstance(group, LocalClass | Api) and is_a(group, "enum.Enum")
        is_plain = isinstance(item, Instance) and item.cls.name in {"str", "int", "float", "bytes"}
        if is_class and is_plain and not (isinstance(group, LocalClass) and group.has_metaclass):
            report(self._flow, "enum-contains", node)

    def truth(self, node: Node, value: Value) -> None:
        if is_named(value, "builtins.NotImplemented"):
            report(self._flow, "not-implemented", node)

    def subscript(self, node: ast.Subscript, value: Value, index: Value) -> None:
        self.namespace_key(node, node.value, index)
        if isinstance(value, Api) and value.name in _TYPE_ARGUMENTS:
            given = len(node.slice.elts) if isinstance(node.slice, ast.Tuple) else 1
            if given < _TYPE_ARGUMENTS[value.name]:
                report(self._flow, "generator-defaults", node)

    def namespace_key(self, node: Node, mapping: ast.expr, key: Value) -> None:
        """Mappings with this key are taken for the namespaces of classes."""
        if literal(key) == "__annotations__" and not _is_call_of(mapping, "globals"):
            report(self._flow, "stored-annotations", node)

    def write_in_function(self, node: Node, mapping: ast.expr) -> None:
        if _is_call_of(mapping, "locals"):
            report(self._flow, "written-locals", node)

    def backslashes(self, node: ast.Constant, lines: Lines) -> None:
        if syntax.has_invalid_escape(lines.segment(node)):
            report(self._flow, "invalid-escape", node)

    def decorators(self, node: ast.stmt, decorators: list[Value]) -> None:
        for outer, inner in itertools.pairwise(decorators):
            if is_named(outer, "builtins.classmethod") and is_named(inner, "builtins.property"):
                report(self._flow, "class-property", node)

    def annotated_member(self, node: ast.AnnAssign, cls: LocalClass, default: Value) -> None:
        is_suspect = cls.dataclass_options is not None and _is_unhashable(default)
        if is_suspect and not re.search(r"ClassVar|InitVar", ast.dump(node.annotation)):
            report(self._flow, "unhashable-default", node)

    def class_definition(self, node: ast.ClassDef, cls: LocalClass, bases: list[Value]) -> None:
        origins = [base.origin if isinstance(base, Alias) else base for base in bases]
        names = {origin.name for origin in origins if isinstance(origin, Api)}
        if "typing.Generic" in names and names & {"typing.NamedTuple", "typing.TypedDict"}:
            report(self._flow, "generic-record", node)
        if "typing.Any" in names:
            report(self._flow, "any-subclass", node)
        if "find_module" in cls.members and cls.own("find_spec") is UNBOUND and None not in cls.lineage:
            report(self._flow, "legacy-finder", node)
        if any(map(_is_partial, cls.members.values())):
            report(self._flow, "partial-method", node)

    def _function_call(self, function: Api, call: Call) -> None:
        name, first = function.name, call.argument(0)
        if _REGEX_FUNCTION.fullmatch(name):
            self._regex(function, call)
        elif name in _SPAWNERS and not self._sets_start_method:
            with self._flow.narrowed(targets.of_platforms(["linux"])):
                report(self._flow, "start-method", call.node)
        elif name == "typing.TypedDict" and len(call.positional) == 1 and call.keywords.keys() - {"total"}:
            report(self._flow, "keyword-typed-dict", call.node)
        elif name == "dataclasses.field" and _is_unhashable(call.keywords.get("default")):
            report(self._flow, "unhashable-default", call.node)
        elif name == "bool":
            self.truth(call.node, first)
        elif name == "hash" and isinstance(first, Instance) and first.cls.name == "slice":
            report(self._flow, "hashed-slice", call.node)

    def _method_call(self, method: Method, call: Call) -> None:
        name, first = method.api.name, literal(call.argument(0))
        if name == "str.format":
            self.conversions.format_method(literal(method.receiver), call)
        elif name in {"sqlite3.Connection.execute", "sqlite3.Cursor.execute"}:
            self._sql(call.node, first, call.argument(1))
        elif name in {"pathlib.Path.glob", "pathlib.Path.rglob"} and isinstance(first, str) and first.endswith("**"):
            report(self._flow, "glob-files", call.node)

    def _sql(self, node: Node, statement: object, parameters: Value) -> None:
        if isinstance(parameters, Instance) and is_a(parameters, "typing.Sequence"):
            if patterns.has_named_placeholder(statement):
                report(self._flow, "named-placeholders", node)
            if is_a(parameters.item, "datetime.date"):
                report(self._flow, "date-adapters", node)

    def _regex(self, function: Api, call: Call) -> None:
        arguments = calls.bind(call, function.overloads)
        pattern = literal(arguments.get("pattern"))
        text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
        if isinstance(text, str):
            # The flags may include VERBOSE, under which a comment may hold anything.
            for key in self._regex_features(text, is_verbose="flags" in arguments or call.is_open):
                report(self._flow, key, call.node)


def _is_direct_path(cls: LocalClass) -> bool:
    names = {base.name for base in cls.stdlib_bases}
    if not names or not names <= {"pathlib.Path", "pathlib.PurePath"}:
        return False
    return cls.own("_flavour") is cls.own("__new__") is UNBOUND


def _is_partial(value: Value) -> bool:
    return isinstance(value, Instance) and value.is_exact and value.cls.name == "functools.partial"


def _is_unhashable(value: Value) -> bool:
    if not isinstance(value, LocalInstance):
        return isinstance(value, Instance) and is_a(value, *_UNHASHABLE)
    cls, options = value.cls, value.cls.dataclass_options
    if "__hash__" in cls.members:
        return literal(cls.members["__hash__"]) is None
    if options is None:
        return "__eq__" in cls.members
    return options.get("eq", True) is True and not any(options.get(name) for name in ("frozen", "unsafe_hash", "**"))


def _is_call_of(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name
