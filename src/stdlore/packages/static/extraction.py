"""One file's bindings, from griffe's static visitor. Griffe's loader, which can import a module, is never used."""

import ast
import logging
import math
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import griffe

from stdlore.packages.static import signatures
from stdlore.packages.static.bindings import ADDED_BY, STARS, Binding
from stdlore.packages.static.branches import Branches
from stdlore.packages.static.decorators import additions

_FOLDER = "installed-package"
_PARSING = threading.Lock()  # Before 3.11.5, two threads that build syntax trees at once can fail.
_PROPERTY = re.compile(r"(?i)property$|^cache_readonly$|^memoized_attribute$")
_COMMENTED = re.compile(r"\s*#:(?: |$)(.*)")

warnings.filterwarnings("ignore", module=_FOLDER)  # A package's invalid escapes are not the user's concern.
logging.getLogger("griffe").setLevel(logging.CRITICAL)

Bound = tuple[Any, Any]
"""A statement and the object that griffe made of it."""


def extract(module: str, file_name: str, content: bytes, python: str) -> Binding:
    """A file that cannot be parsed is a module with no members, whose `value` says why."""
    try:
        code = decode_source(content)
        collector = _Collector(code, Branches(python), is_stub=file_name.endswith(".pyi"))
        package, _, name = module.rpartition(".")
        extensions = griffe.Extensions(collector)
        with _PARSING:
            visited = griffe.visit(
                name, Path(_FOLDER, file_name), code, extensions=extensions, parent=_package(package)
            )
        return collector.module(visited)
    except (SyntaxError, ValueError, RecursionError, MemoryError, LookupError, griffe.GriffeError) as error:
        return Binding("module", value=str(error).replace(f"{_FOLDER}/", "") or type(error).__name__)


def _package(name: str) -> griffe.Module | None:
    """Empty stand-ins for a module's parents, against which its relative imports resolve."""
    parent, _, last = name.rpartition(".")
    return griffe.Module(last, filepath=Path("__init__.py"), parent=_package(parent)) if name else None


class _Collector(griffe.Extension):
    """Griffe keeps a name's last binding. This keeps them all, since the last may lead nowhere."""

    def __init__(self, code: str, branches: Branches, *, is_stub: bool) -> None:
        self._lines, self._branches, self._is_stub = code.split("\n"), branches, is_stub
        self._scopes: dict[int, dict[str, list[Bound]]] = defaultdict(lambda: defaultdict(list))
        self._in_constructor: set[ast.AST] = set()
        self._body: list[ast.stmt] = []

    def on_module_node(self, *, node: Any, **_: Any) -> None:
        self._body = [*self._branches.straighten(node.body)]
        node.body = [*self._body, *additions(self._body)]

    def on_instance(self, *, node: Any, obj: griffe.Object, agent: Any, **_: Any) -> None:
        if isinstance(agent.current, griffe.Function):
            self._in_constructor.add(node)
        self._scopes[id(obj.parent)][obj.name].append((node, obj))

    def on_alias_instance(self, *, node: Any, alias: griffe.Alias, **_: Any) -> None:
        self._scopes[id(alias.parent)][STARS if alias.name.endswith("/*") else alias.name].append((node, alias))

    def module(self, module: griffe.Module) -> Binding:
        exports, is_open = _exports(self._body)
        scope = self._scope(module)
        scope[STARS] = [*scope.get(STARS, ()), *_forwarded_to(self._body, scope)]
        is_lazy = "__getattr__" in scope or module.is_init_module
        deleted = {name: line.lineno for line in self._body if isinstance(line, ast.Delete) for name in _names(line)}
        for name in scope.keys() - set(exports or ()):
            deleted_at = math.inf if name.startswith(ADDED_BY) else deleted.get(name, 0)
            scope[name] = [self._hidden(binding, deleted_at, is_lazy) for binding in scope[name]]
        return Binding("module", 1, _docstring(module), ["open"] if is_open else [], exports=exports, scope=scope)

    def _hidden(self, binding: Binding, deleted_at: float, is_lazy: bool) -> Binding:
        """Marks what the module's own code can use, but its users cannot."""
        unexported = "private" in binding.flags if self._is_stub else "checked-only" in binding.flags and not is_lazy
        hidden = unexported or binding.line < deleted_at or "type_check_only" in binding.flags
        return binding._replace(flags=[*binding.flags, "hidden"]) if hidden else binding

    def _scope(self, owner: griffe.Object) -> dict[str, list[Binding]]:
        return {name: found for name, bound in self._scopes[id(owner)].items() if (found := self._bindings(bound))}

    def _bindings(self, bound: list[Bound]) -> list[Binding]:
        bindings: list[Binding] = []
        for node, made in bound:
            binding = self._binding(node, made)
            if bindings and "overload" in bindings[-1].flags and binding.kind == "function":
                binding = _overloaded(bindings.pop(), binding)
            if not {"setter", "deleter"}.intersection(binding.flags):
                bindings.append(binding)
        bindings.reverse()
        # What `__init__` assigns does not replace what the class defines.
        return sorted(bindings, key=lambda binding: "instance" in binding.flags)

    def _binding(self, node: Any, made: Any) -> Binding:
        flags = ["checked-only"] if node.lineno in self._branches.checked_only else []
        if isinstance(made, griffe.Alias):
            private = not made.name.endswith("/*") and all(name.asname != made.name for name in node.names)
            return Binding("import", node.lineno, flags=flags + ["private"] * private, value=made.target_path)
        decorators = getattr(node, "decorator_list", [])
        flags += [*map(_decorator_name, decorators), *["async"] * isinstance(node, ast.AsyncFunctionDef)]
        common = Binding("data", node.lineno, _docstring(made), flags, deprecated=_deprecation(decorators))
        if isinstance(made, griffe.Class):
            return self._class(common, node, made)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            return _function(common, made)
        common = common._replace(docstring=common.docstring or self._comment(node.lineno))
        return _data(common, node, made, is_instance=node in self._in_constructor)

    def _class(self, common: Binding, node: ast.ClassDef, made: griffe.Class) -> Binding:
        bases = [name for base in made.bases for name in signatures.base_classes(base)]
        decorators = [*map(ast.unparse, node.decorator_list)]
        flags = [*common.flags, *re.findall(r"\b(?:kw_only=True|init=False)", " ".join(decorators))]
        metaclasses = (ast.unparse(keyword.value) for keyword in node.keywords if keyword.arg == "metaclass")
        flags += ["metaclass" for name in metaclasses if not name.endswith("ABCMeta")]
        names = [decorator.partition("(")[0] for decorator in decorators]
        return common._replace(kind="class", flags=flags, types=bases, decorators=names, scope=self._scope(made))

    def _comment(self, line: int) -> str:
        """Sphinx takes the `#:` lines above an assignment as its docstring."""
        found: list[str] = []
        while line > 1 and (comment := _COMMENTED.match(self._lines[line - 2])):
            found.append(comment[1])
            line -= 1
        return "\n".join(reversed(found))


def _function(common: Binding, made: griffe.Function | griffe.Attribute) -> Binding:
    if isinstance(made, griffe.Attribute) or any(map(_PROPERTY.search, common.flags)):
        result = made.annotation
        types = [signatures.annotated_class(result)]
        return common._replace(kind="property", signature=signatures.annotation_text(result), types=types)
    is_bound = isinstance(made.parent, griffe.Class) and "staticmethod" not in common.flags
    as_method = signatures.signature_of(made, is_bound=True) if isinstance(made.parent, griffe.Module) else ""
    return common._replace(kind="function", signature=signatures.signature_of(made, is_bound=is_bound), value=as_method)


def _overloaded(earlier: Binding, later: Binding) -> Binding:
    """Overloads gather on the last function of their run, which is the implementation if there is one."""
    overloads = [*(earlier.overloads or [earlier.signature]), *[later.signature] * ("overload" in later.flags)]
    deprecated = later.deprecated if earlier.deprecated or "overload" not in later.flags else ""
    return later._replace(overloads=overloads, docstring=later.docstring or earlier.docstring, deprecated=deprecated)


def _data(common: Binding, node: ast.stmt, made: Any, *, is_instance: bool) -> Binding:
    annotation = getattr(made, "annotation", None) if isinstance(node, ast.AnnAssign) else None
    in_class = isinstance(made.parent, griffe.Class) and not is_instance
    is_field = in_class and isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.unparse(node.annotation)
    is_alias = signatures.dotted(made.value) and not (is_instance or is_field)
    return common._replace(
        kind="alias" if is_alias else "data",
        flags=[*common.flags, *["instance"] * is_instance, *["field"] * is_field],
        signature=signatures.annotation_text(annotation),
        value="" if is_instance else signatures.dotted(made.value) or signatures.value_text(made.value),
        types=[signatures.annotated_class(annotation)] if annotation else signatures.constructed_classes(made.value),
    )


def _forwarded_to(body: list[ast.stmt], scope: dict[str, list[Binding]]) -> Iterator[Binding]:
    """The module to which a module's `__getattr__` passes every name, which then acts as a star import."""
    hooks = (line for line in body if isinstance(line, ast.FunctionDef) and line.name == "__getattr__")
    for hook in hooks:
        imports = {name: found[0].value for name, found in scope.items() if found and found[0].kind == "import"}
        for line in hook.body:
            match line:
                case ast.ImportFrom(module=str(package), level=0):
                    imports |= {name.asname or name.name: f"{package}.{name.name}" for name in line.names}
                case ast.Assign(value=ast.Call() as call) | ast.Return(value=ast.Call() as call):
                    target = ast.unparse(call.args[0]) if ast.unparse(call.func) == "getattr" and call.args else ""
                    yield from [Binding("import", line.lineno, value=imports[target])] if target in imports else []


def _exports(body: list[ast.stmt]) -> tuple[list[str] | None, bool]:
    """The strings in `__all__`, and whether it may hold others."""
    simple = (
        line for line in body if isinstance(line, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr | ast.For)
    )
    statements = [line for line in simple if "__all__" in _names(line)]
    nodes = [node for line in statements for node in ast.walk(getattr(line, "value", None) or ast.Pass())]
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    is_plain = all(isinstance(node, ast.List | ast.Tuple | ast.Constant | ast.Load) for node in nodes)
    return [*filter(str.isidentifier, strings)] if statements else None, not is_plain


def _names(statement: ast.stmt) -> set[str]:
    """The names that a statement assigns, deletes or calls a method of."""
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
    nodes = ast.walk(statement) if isinstance(statement, ast.Expr | ast.For) else targets
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _decorator_name(decorator: ast.expr) -> str:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return getattr(named, "attr", None) or getattr(named, "id", "")


def _deprecation(decorators: list[ast.expr]) -> str:
    calls = (call for call in decorators if isinstance(call, ast.Call) and _decorator_name(call) == "deprecated")
    texts = ([str(argument.value) for argument in call.args if isinstance(argument, ast.Constant)] for call in calls)
    return next((" ".join(" ".join(text).split()) or "It is marked so." for text in texts), "")


def _docstring(made: griffe.Object) -> str:
    return made.docstring.value if made.docstring else ""
