"""Walk what binds names: imports, functions, classes and annotated assignments."""

import ast
from collections import deque
from typing import Any, NamedTuple

from stdlore.history.check import guards, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.changes import report
from stdlore.history.check.expressions import parameters
from stdlore.history.check.flow import Flow
from stdlore.history.check.lines import Lines
from stdlore.history.check.scopes import Scope
from stdlore.history.check.statements import Walker, last_name
from stdlore.history.check.stdlib import Api, Stdlib
from stdlore.history.check.targets import Targets
from stdlore.history.check.values import (
    Coroutine,
    Function,
    Instance,
    LocalClass,
    LocalInstance,
    Value,
    is_named,
)

_FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
_LAZY_ANNOTATIONS = "3.14"
_SKIPPERS = {"skipIf": "fails", "skipif": "fails", "skipUnless": "holds"}
_HARMLESS_DECORATORS = {"staticmethod", "classmethod", "cache", "lru_cache", "final", "override", "abstractmethod"}
_PROPERTIES = {"property", "cached_property"}


class _Body(NamedTuple):
    """A function's body waits until the names around it are all bound."""

    node: _FunctionNode
    scope: Scope
    live: Targets
    enclosing_class: LocalClass | None
    is_async: bool


class ModuleWalker(Walker):
    def __init__(self, stdlib: Stdlib, flow: Flow, lines: Lines, local_modules: frozenset[str]) -> None:
        super().__init__(stdlib, flow, lines, local_modules)
        self._waiting: deque[_Body] = deque()
        self._eager_annotations = targets.before(_LAZY_ANNOTATIONS)
        self._early_names: list[tuple[ast.Name, Targets]] = []

    def walk(self, tree: ast.Module) -> None:
        self.block(tree.body)
        for name, live in self._early_names:
            if name.id in self.scope.ever and not self.has_unknown_names:
                self.flow.live, self.flow.statement_line = live, name.lineno
                report(self.flow, "forward-reference", name)
        while self._waiting:
            node, self.scope, self.flow.live, self.enclosing_class, self.flow.is_async = self._waiting.popleft()
            self.block(node.body)

    def walk_If(self, node: ast.If) -> bool:
        is_for_checkers = last_name(node.test) == "TYPE_CHECKING" and not node.orelse and not self.scope.parent
        imports = (
            [each for each in node.body if isinstance(each, ast.Import | ast.ImportFrom)] if is_for_checkers else []
        )
        names = {alias.asname or alias.name for each in imports for alias in each.names}
        phantoms = {name for name in names if name not in self.scope.ever and not self.stdlib.builtins.member(name)}
        goes_on = super().walk_If(node)
        self.scope.phantoms |= phantoms
        return goes_on

    def walk_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module, top = self.module(alias, alias.name), alias.name.partition(".")[0]
            if not alias.asname and top not in self.local_modules:
                module = self.stdlib.module(top)
            self.scope.bind(alias.asname or top, module)

    def walk_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self.module(node, node.module) if node.module and not node.level else None
        for alias in node.names:
            if alias.name == "*":
                self._import_all(module)
            elif module and module.name == "__future__" and alias.name == "annotations":
                self._eager_annotations = 0
            else:
                member = module and self.judge.member(alias, module, alias.name, "ImportError", is_exact=True)
                self.scope.bind(
                    alias.asname or alias.name, guards.variable(member) if member else guards.unknown(alias.name)
                )

    def _import_all(self, module: Api | None) -> None:
        self.has_unknown_names |= module is None
        if module and module not in self.starred:
            self.starred.append(module)

    def walk_AnnAssign(self, node: ast.AnnAssign) -> None:
        declared = self._annotation(node.annotation, is_evaluated=not self.scope.is_deferred)
        value = self.evaluate(node.value) if node.value else None
        if self.scope.is_class and self.enclosing_class:
            self.idioms.annotated_member(node, self.enclosing_class, value)
        is_precise = (isinstance(value, Instance) and value.is_exact and not declared) or guards.is_guard(value)
        self.assign(node.target, value if is_precise or not declared else declared)

    def walk_TypeAlias(self, node: Any) -> None:
        self.features.append(("type-statement", node))
        self._type_parameters(node)
        self.evaluate(node.value)
        self.assign(node.name, None)

    def _type_parameters(self, node: Any) -> None:
        declared = getattr(node, "type_params", ())
        if declared and isinstance(node, _FunctionNode | ast.ClassDef):
            self.features.append(("type-parameters", declared[0]))
        self.features += [("type-defaults", each) for each in declared if getattr(each, "default_value", None)]

    def _annotation(self, node: ast.expr | None, *, is_evaluated: bool = True) -> Value:
        """From 3.14 an annotation is evaluated only on request, so what it names need not exist."""
        if not node:
            return None
        if isinstance(node, ast.Starred):
            self.features.append(("star-annotation", node))
        self.unbound.clear()
        with self.flow.narrowed(self._eager_annotations if is_evaluated else 0):
            value = self.evaluate(node)
            if self.flow.live and not self.scope.runs_later:
                self._early_names += [(name, self.flow.live) for name in self.unbound + self._phantoms(node)]
        return self.declared(value)

    def _phantoms(self, annotation: ast.expr) -> list[ast.Name]:
        module = self.scope.parent or self.scope
        names = (node for node in ast.walk(annotation) if isinstance(node, ast.Name)) if module.phantoms else ()
        return [name for name in names if name.id in module.phantoms and not self._is_class_name(name.id)]

    def _is_class_name(self, name: str) -> bool:
        return self.scope.is_class and name in self.scope.ever

    def walk_FunctionDef(self, node: _FunctionNode) -> None:
        decorators, live = self._decorate(node)
        self._type_parameters(node)
        for default in filter(None, node.args.defaults + node.args.kw_defaults):
            self.evaluate(default)
        scope = Scope(self.scope, is_deferred=True)
        self._bind_parameters(node, scope)
        result = self._annotation(node.returns)
        self.idioms.decorators(node, decorators)
        is_async = self.flow.is_async or isinstance(node, ast.AsyncFunctionDef)
        self._waiting.append(_Body(node, scope, live, self.enclosing_class, is_async))
        self.scope.bind(node.name, _function(node, result))

    walk_AsyncFunctionDef = walk_FunctionDef

    def _bind_parameters(self, node: _FunctionNode, scope: Scope) -> None:
        receiver = self._receiver(node)
        for parameter in parameters(node.args):
            declared = self._annotation(parameter.annotation)
            is_variadic = parameter is node.args.vararg or parameter is node.args.kwarg
            scope.bind(parameter.arg, None if is_variadic else receiver or declared or guards.unknown(parameter.arg))
            receiver = None

    def _receiver(self, node: _FunctionNode) -> Value:
        names = set(map(last_name, node.decorator_list))
        if not self.scope.is_class or not self.enclosing_class or "staticmethod" in names:
            return None
        takes_class = "classmethod" in names or node.name in {"__new__", "__init_subclass__", "__class_getitem__"}
        return self.enclosing_class if takes_class else LocalInstance(self.enclosing_class)

    def _decorate(self, node: _FunctionNode | ast.ClassDef) -> tuple[list[Value], Targets]:
        """Also return where the body runs: a test may be skipped on some interpreters."""
        values, live = [], self.flow.live
        for decorator in node.decorator_list:
            if isinstance(decorator, ast.Call) and decorator.args and last_name(decorator.func) in _SKIPPERS:
                self.evaluate(decorator.func)
                live &= getattr(self.test(decorator.args[0]), _SKIPPERS[last_name(decorator.func)])
                continue
            values.append(value := self.evaluate(decorator))
            if isinstance(value, Api):
                self.objects.call(value, Call(decorator, [None], {}))
        return values, live

    def walk_ClassDef(self, node: ast.ClassDef) -> None:
        _, live = self._decorate(node)
        self._type_parameters(node)
        bases = [self.evaluate(base) for base in node.bases]
        for keyword in node.keywords:
            self.evaluate(keyword.value)
        cls = LocalClass.deriving(bases)
        cls.dataclass_options = self._dataclass_options(node)
        cls.has_metaclass = bool(node.keywords) or any(
            isinstance(base, LocalClass) and base.has_metaclass for base in bases
        )
        outer = self.scope, self.enclosing_class
        self.scope, self.enclosing_class = Scope(self.scope, is_class=True), cls
        with self.flow.narrowed(live):
            self.block(node.body)
        cls.members.update(self.scope.current)
        self.scope, self.enclosing_class = outer
        self.idioms.class_definition(node, cls, bases)
        self.scope.bind(node.name, cls)

    def _dataclass_options(self, node: ast.ClassDef) -> dict[str, object] | None:
        for decorator in node.decorator_list:
            head, keywords = (
                (decorator.func, decorator.keywords) if isinstance(decorator, ast.Call) else (decorator, [])
            )
            if isinstance(head, ast.Name | ast.Attribute) and is_named(self.peek(head), "dataclasses.dataclass"):
                return {keyword.arg or "**": getattr(keyword.value, "value", ...) for keyword in keywords}
        return None


def _function(node: _FunctionNode, result: Value) -> Value:
    names = {last_name(each.func if isinstance(each, ast.Call) else each) for each in node.decorator_list}
    if names and names <= _PROPERTIES:
        return result
    if not names <= _HARMLESS_DECORATORS:
        return None
    return Function(Coroutine(result) if isinstance(node, ast.AsyncFunctionDef) else result)
