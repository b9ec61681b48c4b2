"""Recognise code that one of the `changes` concerns: implicit conversions, class definitions, little languages."""

import ast
import re
import string
from collections.abc import Iterable

from stdlore.history.check import calls, patterns, syntax, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.changes import CHANGES
from stdlore.history.check.flow import Advice, Flow, Node
from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import (
    NO_LITERAL,
    UNBOUND,
    Alias,
    Instance,
    LocalClass,
    LocalInstance,
    Method,
    Value,
    as_object,
    is_a,
    is_named,
    literal,
)

_MAX_DIGITS = 4300
_TOO_LONG = 10**_MAX_DIGITS
_SPAWNERS = {"multiprocessing.Process", "multiprocessing.Pool", "multiprocessing.pool.Pool"}
_REGEX_FUNCTIONS = {f"re.{name}" for name in "compile search match fullmatch split findall finditer sub subn".split()}  # noqa: SIM905
_UNHASHABLE = ("builtins.bytearray", "collections.deque", "collections.UserDict", "collections.UserList", "array.array",
               "types.SimpleNamespace", "argparse.Namespace", "collections.ChainMap")  # fmt: skip


class Idioms:
    def __init__(self, flow: Flow, source: str) -> None:
        self._flow = flow
        self._sets_digit_limit = "set_int_max_str_digits" in source
        self._sets_start_method = "set_start_method" in source

    def call(self, callee: Value, call: Call) -> None:
        if isinstance(callee, Api):
            self._convert(callee.name, call)
            if callee.name in _REGEX_FUNCTIONS:
                self._regex(callee, call)
            elif callee.name in _SPAWNERS and not self._sets_start_method:
                self._found("start-method", call.node, within=targets.of_platforms(["linux"]))
            elif callee.name == "typing.TypedDict" and len(call.positional) == 1 and call.keywords.keys() - {"total"}:
                self._found("keyword-typed-dict", call.node)
        elif isinstance(callee, Method) and callee.api.name == "str.format":
            self._format_method(literal(callee.receiver), call)
        elif is_named(callee, "sqlite3.Connection.execute", "sqlite3.Cursor.execute"):
            if patterns.has_named_placeholder(literal(call.argument(0))) and is_a(call.argument(1), "typing.Sequence"):
                self._found("named-placeholders", call.node)
        elif isinstance(callee, LocalClass) and _is_direct_path(callee):
            self._found("path-subclass", call.node)
        if (
            isinstance(call.node, ast.Call)
            and isinstance(call.node.func, ast.Attribute)
            and call.node.func.attr == "get"
        ):
            self.namespace_key(call.node, call.node.func.value, call.argument(0))

    def field(self, node: Node, value: Value, conversion: str, specification: object) -> None:
        """One replacement field, or one call of `format`."""
        if conversion == "s":
            self._stringify(node, value)
        elif conversion not in {"r", "a"}:
            self._format(node, as_object(value), specification)

    def percent_format(self, node: Node, template: Value, values: Value) -> None:
        if isinstance(text := literal(template), str) and "%s" in text:
            is_tuple = isinstance(values, Instance) and is_a(values, "builtins.tuple")
            self._stringify(node, values.item if isinstance(values, Instance) and is_tuple else values)

    def membership(self, node: Node, item: Value, group: Value) -> None:
        is_class = isinstance(group, LocalClass | Api) and is_a(group, "enum.Enum")
        is_plain = isinstance(item, Instance) and item.cls.name in {"str", "int", "float", "bytes"}
        if is_class and is_plain and not (isinstance(group, LocalClass) and group.has_metaclass):
            self._found("enum-contains", node)

    def truth(self, node: Node, value: Value) -> None:
        if is_named(value, "builtins.NotImplemented"):
            self._found("not-implemented", node)

    def namespace_key(self, node: Node, mapping: ast.expr, key: Value) -> None:
        """Only the module's own `globals()` is left alone: other mappings with this key are classes' namespaces."""
        if literal(key) == "__annotations__" and not _is_call_of(mapping, "globals"):
            self._found("stored-annotations", node)

    def store_item(self, node: ast.Subscript, *, in_function: bool) -> None:
        if in_function and _is_call_of(node.value, "locals"):
            self._found("written-locals", node)

    def backslashes(self, node: ast.Constant, lines: list[str]) -> None:
        if syntax.has_invalid_escape(syntax.segment(lines, node)):
            self._found("invalid-escape", node)

    def forward_reference(self, node: ast.Name) -> None:
        self._found("forward-reference", node)

    def decorators(self, node: ast.stmt, decorators: list[Value]) -> None:
        for outer, inner in zip(decorators, decorators[1:], strict=False):  # noqa: RUF007
            if is_named(outer, "builtins.classmethod") and is_named(inner, "builtins.property"):
                self._found("class-property", node)

    def annotated_member(self, node: ast.AnnAssign, cls: LocalClass, default: Value) -> None:
        if cls.dataclass_options is not None and _is_unhashable(default):
            is_field = not re.search(r"ClassVar|InitVar", ast.dump(node.annotation))
            if is_field:
                self._found("unhashable-default", node)

    def class_definition(self, node: ast.ClassDef, cls: LocalClass, bases: list[Value]) -> None:
        origins = [base.origin if isinstance(base, Alias) else base for base in bases]
        names = {origin.name for origin in origins if isinstance(origin, Api)}
        if "typing.Generic" in names and names & {"typing.NamedTuple", "typing.TypedDict"}:
            self._found("generic-record", node)
        if "typing.Any" in names:
            self._found("any-subclass", node)
        if "find_module" in cls.members and cls.own("find_spec") is UNBOUND and None not in cls.lineage:
            self._found("legacy-finder", node)
        if any(
            isinstance(member, Instance) and member.is_exact and is_a(member, "functools.partial")
            for member in cls.members.values()
        ):
            self._found("partial-method", node)

    def _convert(self, function: str, call: Call) -> None:
        first = call.argument(0)
        if function in {"str", "print"}:
            for value in call.positional:
                self._stringify(call.node, value)
        elif function == "format":
            self.field(call.node, first, "", literal(call.argument(1)) if len(call.positional) > 1 else "")
        elif function == "repr" or (
            function == "int" and len(call.positional) == 1 and isinstance(literal(first), str)
        ):
            self._digits(call.node, first, is_text=function == "int")
        elif function == "bool":
            self.truth(call.node, first)
        elif function == "hash" and isinstance(first, Instance) and first.cls.name == "slice":
            self._found("hashed-slice", call.node)

    def _stringify(self, node: Node, value: Value) -> None:
        value = as_object(value)
        self._digits(node, value, is_text=False)
        if _inherits_text(value) and is_a(value, "enum.IntEnum", "enum.IntFlag"):
            self._found("int-enum-str", node)

    def _format(self, node: Node, value: Value, specification: object) -> None:
        if specification == "":
            self._digits(node, value, is_text=False)
        if (
            _inherits_text(value)
            and is_a(value, "enum.Enum")
            and not is_a(value, "enum.IntEnum", "enum.IntFlag", "enum.StrEnum")
        ):
            if is_a(value, "builtins.str", "builtins.int", "builtins.float"):
                self._found("enum-format", node)
        elif isinstance(specification, str) and specification:
            self._all_found(patterns.specification_features(specification), node)
            if isinstance(value, Instance) and is_a(value, "fractions.Fraction"):
                self._found("fraction-format", node)

    def _format_method(self, template: object, call: Call) -> None:
        try:
            fields = (
                [field for field in string.Formatter().parse(template) if field[1] is not None]
                if isinstance(template, str)
                else []
            )
        except ValueError:
            return
        for position, (_, name, specification, conversion) in enumerate(fields):
            index = (
                position
                if not name
                else int(name)
                if len(name) == 1 and name in string.digits
                else len(call.positional)
            )
            self.field(call.node, call.argument(index, name or ""), conversion or "", specification)

    def _digits(self, node: Node, value: Value, *, is_text: bool) -> None:
        written = literal(value)
        if written is NO_LITERAL or self._sets_digit_limit:
            return
        if (len(written) > _MAX_DIGITS) if is_text else (isinstance(written, int) and abs(written) >= _TOO_LONG):
            self._found("long-integer", node)

    def _regex(self, function: Api, call: Call) -> None:
        arguments = calls.bind(call, function.overloads)
        pattern = literal(arguments.get("pattern"))
        text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
        if isinstance(text, str):
            # Flags that cannot be followed may include VERBOSE, under which a comment may hold anything.
            self._all_found(patterns.regex_features(text, is_verbose="flags" in arguments or call.is_open), call.node)

    def _all_found(self, keys: Iterable[str], node: Node) -> None:
        for key in set(keys):
            self._found(key, node)

    def _found(self, key: str, node: Node, within: int = targets.ALL) -> None:
        change = CHANGES[key]
        slug, _, anchor = change.place.partition("#")
        advice = Advice(change.symbol, change.message, change.cure, slug, anchor)
        later = targets.since(change.version) & within
        if change.effect == "allowed":
            self._flow.fail(node, "TypeError", targets.before(change.version), advice, needs=change.version)
        elif change.effect == "forbidden":
            self._flow.fail(node, "ValueError", later, advice)
        elif change.effect == "deprecated":
            self._flow.mention(node, "warning", later, advice)
        elif self._flow.crosses(change.version):
            self._flow.mention(node, "note", later, advice)


def _inherits_text(value: Value) -> bool:
    """An object whose `__str__` and `__format__` are surely those of the standard library."""
    if isinstance(value, LocalInstance):
        return None not in value.cls.lineage and value.cls.own("__str__") is value.cls.own("__format__") is UNBOUND
    return isinstance(value, Instance) and not value.cls.name.startswith("re.")


def _is_direct_path(cls: LocalClass) -> bool:
    names = {base.name for base in cls.stdlib_bases}
    is_adapted = cls.own("_flavour") is not UNBOUND or cls.own("__new__") is not UNBOUND
    return bool(names) and names <= {"pathlib.Path", "pathlib.PurePath"} and not is_adapted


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
