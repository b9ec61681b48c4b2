"""Compile the text of one stub into a scope. Names stay as written, so no other stub is needed."""

import ast
import functools
import operator
from collections.abc import Iterator

from stdlore.stubs import records, worlds
from stdlore.stubs.records import EXPORTS, STAR_IMPORTS, Row, Scope
from stdlore.stubs.worlds import Worlds

_FLAGS = {
    "final": "final",
    "type_check_only": "stub-only",
    "staticmethod": "staticmethod",
    "classmethod": "classmethod",
}
_PROPERTIES = {"property", "cached_property", "_magic_enum_attr", "DynamicClassAttribute"}
_QUALIFIERS = {"Final", "ClassVar", "Required", "NotRequired", "ReadOnly"}
_COLLECTIONS = {"Iterator", "Iterable", "Generator", "Sequence", "list", "set", "frozenset"}
_NOTHING = {"None", "MaybeNone"}


def compile_stub(text: str, module: str, *, is_package: bool = False) -> Scope:
    package = module if is_package else module.rpartition(".")[0]
    return _Stub(module, package).scope(ast.parse(text).body, "")


class _Stub:
    def __init__(self, module: str, package: str) -> None:
        self.module = module
        self.package = package

    def scope(self, body: list[ast.stmt], prefix: str) -> Scope:
        scope: dict[str, list[Row]] = {}
        for statement, where in _guarded(body, worlds.ALL):
            for name, kind, *rest in self._bindings(statement, prefix):
                scope.setdefault(name, []).append((where, kind, self.module, prefix + name, *rest))
        return scope

    def _bindings(self, node: ast.stmt, prefix: str) -> Iterator[Row]:
        """Each is a name, a kind, and the fields of a `Definition` from `type` on."""
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield from _function(node, in_class=bool(prefix))
            case ast.AnnAssign(target=ast.Name(id=name)):
                yield _annotated(name, node)
            case ast.ClassDef():
                yield self._class(node, prefix)
            case ast.ImportFrom():
                yield from self._imported_names(node)
            case ast.Import():
                yield from map(_imported_module, node.names)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                yield _assigned(name, node.value)

    def _class(self, node: ast.ClassDef, prefix: str) -> Row:
        bases = tuple(map(_dotted, node.bases))
        flags = _flags(node) + (("protocol",) if "Protocol" in bases else ())
        metaclass = next((_dotted(keyword.value) for keyword in node.keywords if keyword.arg == "metaclass"), "")
        bases = tuple(base for base in bases if base not in {"Protocol", "Generic"})
        scope = self.scope(node.body, f"{prefix}{node.name}.")
        return node.name, "class", metaclass, flags, _deprecation(node), (), "", bases, scope

    def _imported_names(self, node: ast.ImportFrom) -> Iterator[Row]:
        parents = self.package.rsplit(".", node.level - 1)[:1] if node.level else []
        source = ".".join(filter(None, [*parents, node.module]))
        for alias in node.names:
            if alias.name == "*":
                yield STAR_IMPORTS, "import", source
            elif alias.name == "__all__":
                yield EXPORTS, "import", source
            else:
                yield alias.asname or alias.name, "import", f"{source}:{alias.name}", _privacy(alias)


def _guarded(body: list[ast.stmt], where: Worlds) -> Iterator[tuple[ast.stmt, Worlds]]:
    for statement in body:
        if isinstance(statement, ast.If):
            holds = _holds(statement.test)
            yield from _guarded(statement.body, where & holds)
            yield from _guarded(statement.orelse, where & ~holds)
        elif where:
            yield statement, where


def _holds(test: ast.expr) -> Worlds:
    """Where a guard is true. Stubs may only compare `sys.version_info` and `sys.platform`."""
    match test:
        case ast.BoolOp(op=op, values=values):
            return functools.reduce(operator.and_ if isinstance(op, ast.And) else operator.or_, map(_holds, values))
        case ast.Compare(ops=[op], comparators=[ast.Tuple() as version]):
            later = worlds.since(".".join(map(str, ast.literal_eval(version))))
            return later if isinstance(op, ast.GtE) else worlds.ALL & ~later
        case ast.Compare(ops=[op], comparators=[ast.Constant(value=str(platform))]):
            named = worlds.of_platform(platform)
            return named if isinstance(op, ast.Eq) else worlds.ALL & ~named
        case ast.Call(args=[ast.Constant(value=str(platform))]):
            return worlds.of_platform(platform)
    return worlds.ALL


def _imported_module(alias: ast.alias) -> Row:
    top = alias.name.partition(".")[0]
    return alias.asname or top, "import", f"{alias.name if alias.asname else top}:", _privacy(alias)


def _privacy(alias: ast.alias) -> tuple[str, ...]:
    return () if alias.asname == alias.name else ("private",)


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef, *, in_class: bool) -> Iterator[Row]:
    decorators = {_dotted(decorator).rpartition(".")[2] for decorator in node.decorator_list}
    if decorators & {"setter", "deleter"}:
        return
    flags = _flags(node) + (("async",) if isinstance(node, ast.AsyncFunctionDef) else ())
    kind = "property" if decorators & _PROPERTIES else "method" if in_class else "function"
    arguments = tuple(_arguments(node.args))
    if in_class and "staticmethod" not in flags and (node.args.posonlyargs or node.args.args):
        arguments = arguments[1:]
    result = None if "contextmanager" in decorators else node.returns
    yield node.name, kind, _plain_type(result), flags, _deprecation(node), arguments, _item_type(result)


def _arguments(args: ast.arguments) -> Iterator[Row]:
    positional = args.posonlyargs + args.args
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults
    for index, (argument, default) in enumerate(zip(positional, defaults, strict=True)):
        kind = records.POSITIONAL_ONLY if index < len(args.posonlyargs) else records.EITHER
        yield argument.arg, kind, _default(default)
    if args.vararg:
        yield args.vararg.arg, records.VARIADIC, ""
    for argument, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
        yield argument.arg, records.KEYWORD_ONLY, _default(default)
    if args.kwarg:
        yield args.kwarg.arg, records.ANY_KEYWORD, ""


def _default(node: ast.expr | None) -> str:
    if isinstance(node, ast.Constant):
        return "..." if node.value is ... else repr(node.value)
    return ast.unparse(node) if node else ""


def _annotated(name: str, node: ast.AnnAssign) -> Row:
    annotation = _dotted(node.annotation)
    if node.value and annotation == "TypeAlias":
        target = _plain_type(node.value)
        return (name, "alias", target) if target else (name, "data")
    if node.value and annotation == "Final" and not isinstance(node.annotation, ast.Subscript):
        return _assigned(name, node.value)
    if annotation == "ClassVar" and ast.unparse(node.annotation) == "ClassVar[None]" and not name.startswith("_"):
        return name, "absent"  # How a stub takes back what a made-up base class gives.
    return name, "data", _plain_type(node.annotation), (), "", (), _item_type(node.annotation)


def _assigned(name: str, value: ast.expr) -> Row:
    match value:
        case ast.List() | ast.Tuple() if name == "__all__":
            return EXPORTS, "data", "", tuple(ast.literal_eval(value))
        case ast.Name() | ast.Attribute():
            return name, "alias", _dotted(value)
        case ast.Call() if _dotted(value) in {"TypeVar", "ParamSpec", "TypeVarTuple"}:
            return name, "data", "", ("stub-only",) if name.startswith("_") else ()
    return name, "data"


def _plain_type(node: ast.expr | None) -> str:
    """The one class that an annotation names, leaving None aside. Empty if there is no such class."""
    match node:
        case ast.BinOp(left=left, right=right):
            sides = {_plain_type(side) for side in (left, right) if _dotted(side) not in _NOTHING}
            return sides.pop() if len(sides) == 1 else ""
        case ast.Subscript(slice=inner) if _dotted(node) in _QUALIFIERS:
            return _plain_type(inner)
        case ast.Name() | ast.Attribute() | ast.Subscript():
            name = _dotted(node)
            return "str" if name == "LiteralString" else name
    return ""


def _item_type(node: ast.expr | None) -> str:
    if not isinstance(node, ast.Subscript) or _dotted(node) not in _COLLECTIONS:
        return ""
    return _plain_type(node.slice.elts[0] if isinstance(node.slice, ast.Tuple) else node.slice)


def _dotted(node: ast.expr) -> str:
    """The name at the head of an expression, without its subscript or arguments."""
    match node:
        case ast.Name():
            return node.id
        case ast.Attribute():
            return f"{_dotted(node.value)}.{node.attr}"
        case ast.Subscript(value=head) | ast.Call(func=head):
            return _dotted(head)
        case ast.Constant(value=None):
            return "None"
    return ""


def _flags(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> tuple[str, ...]:
    return tuple(_FLAGS[name] for name in map(_dotted, node.decorator_list) if name in _FLAGS)


def _deprecation(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> str:
    for decorator in node.decorator_list:
        match decorator:
            case ast.Call(args=[ast.Constant(value=str(message))]) if _dotted(decorator).endswith("deprecated"):
                return message
    return ""
