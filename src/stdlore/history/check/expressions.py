"""Walk expressions, working out their values without running them."""

import ast
from collections.abc import Callable
from typing import Any

from stdlore.history.check import folding, guards, syntax, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.flow import Flow, Node
from stdlore.history.check.idioms import Idioms
from stdlore.history.check.lines import Lines
from stdlore.history.check.objects import Objects
from stdlore.history.check.scopes import Scope
from stdlore.history.check.stdlib import Api, Stdlib
from stdlore.history.check.uses import Judge
from stdlore.history.check.values import (
    NO_LITERAL,
    UNBOUND,
    Condition,
    Coroutine,
    Instance,
    LocalClass,
    LocalInstance,
    Reading,
    Value,
    instance_of,
    join,
    literal,
)

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_CONTAINERS = {ast.List: "list", ast.Set: "set", ast.ListComp: "list", ast.SetComp: "set", ast.DictComp: "dict"}
_LONGEST_QUOTED_TYPE = 200


class Evaluator:
    def __init__(self, stdlib: Stdlib, flow: Flow, lines: Lines, local_modules: frozenset[str]) -> None:
        self.stdlib, self.flow, self.lines, self.local_modules = stdlib, flow, lines, local_modules
        self.judge = Judge(stdlib, flow, lines.text)
        self.objects = Objects(stdlib, flow, self.judge)
        self.idioms = Idioms(flow, lines.text)
        self.scope = Scope()
        self.enclosing_class: LocalClass | None = None
        self._plain_builtins: dict[str, Api] = {}
        self.starred: list[Api] = []
        self.has_unknown_names = False
        """After `from somewhere import *`, any name may be bound."""
        self.unbound: list[ast.Name] = []
        self.stored_attributes: set[str] = set()
        self.features: list[tuple[str, Node]] = []
        self._is_in_f_string = False

    def evaluate(self, node: ast.expr) -> Value:
        return _EXPRESSIONS.get(type(node), Evaluator.children)(self, node)

    def children(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
            elif child._fields:
                self.children(child)

    def test(self, node: ast.expr) -> Condition:
        return self._truth(node, self.evaluate(node))

    def declared(self, annotation: Value) -> Value:
        """The value that an annotation describes, even in quotes."""
        text = literal(annotation)
        if not isinstance(text, str) or len(text) > _LONGEST_QUOTED_TYPE or not text.replace(".", "").isidentifier():
            return instance_of(annotation)
        head, *attributes = text.split(".")
        dotted: ast.expr = ast.Name(head, ast.Load())
        for attribute in attributes:
            dotted = ast.Attribute(dotted, attribute, ast.Load())
        return instance_of(self.peek(dotted))

    def peek(self, node: ast.expr) -> Value:
        """Evaluate without reporting anything."""
        with self.flow.narrowed(0):
            return self.evaluate(node)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.scope.bind(target.id, guards.unknown(target.id) if value is None else value)
            case ast.Attribute():
                self.stored_attributes.add(target.attr)
                if isinstance(owner := self.evaluate(target.value), LocalInstance):
                    known = join(owner.cls.members.get(target.attr, UNBOUND), value)
                    owner.cls.members[target.attr] = (
                        Instance(known.cls, item=known.item) if isinstance(known, Instance) else known
                    )
            case ast.Tuple() | ast.List():
                for part in target.elts:
                    self.assign(part, guards.OPAQUE if guards.tells_version(value) else None)
            case ast.Starred():
                self.assign(target.value, None)
            case ast.Subscript():
                if self.scope.is_deferred:
                    self.idioms.write_in_function(target, target.value)
                self.evaluate(target.value)
                self._index(target)

    def _truth(self, node: ast.expr, value: Value) -> Condition:
        if isinstance(value, Instance | Api):
            self.idioms.truth(node, value)
            self.objects.operate(node, value, "__bool__", "testing the truth of")
        return guards.truth(value)

    def _name(self, node: ast.Name) -> Value:
        value = self.scope.current.get(node.id, UNBOUND)
        if value is not UNBOUND or (value := self.scope.lookup(node.id)) is not UNBOUND:
            return value
        if node.id in self._plain_builtins:
            return self._plain_builtins[node.id]
        if self.starred and (holder := next((module for module in self.starred if _exports(module, node.id)), None)):
            member = self.judge.member(node, holder, node.id, "NameError", is_exact=False)
            return member and guards.variable(member)
        if self.has_unknown_names:
            return guards.unknown(node.id)
        builtin = self.judge.member(node, self.stdlib.builtins, node.id, "NameError", is_exact=False)
        if not builtin:
            self.unbound.append(node)
        elif builtin.is_uneventful:
            self._plain_builtins[node.id] = builtin
        return builtin or guards.unknown(node.id)

    def _constant(self, node: ast.Constant) -> Value:
        value = node.value
        if (type(value) is str and "\\" in value) or (type(value) is bytes and b"\\" in value):
            self.idioms.backslashes(node, self.lines)
        return self.objects.make(type(value).__name__, value[: folding.LONGEST_TEXT] if type(value) is str else value)

    def _attribute(self, node: ast.Attribute) -> Value:
        owner = self.evaluate(node.value)
        return guards.unknown(node.attr) if owner is None else self.objects.attribute(node, owner, node.attr)

    def _call(self, node: ast.Call) -> Value:
        callee = self.evaluate(node.func)
        positional = [self.evaluate(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.evaluate(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Attribute) and node.func.attr in {"get", "update"}:
            self._mapping_call(node.func, positional)
        if callee is None:
            return guards.OPAQUE if Reading in map(type, positional) else None
        kinds = list(map(type, node.args))
        star = kinds.index(ast.Starred) if ast.Starred in kinds else None
        is_open = keywords.pop("", UNBOUND) is not UNBOUND or star is not None
        call = Call(node, positional[:star], keywords, is_open)
        self.idioms.call(callee, call)
        if isinstance(callee, Api) and callee.name in _INTROSPECTION:
            return _INTROSPECTION[callee.name](self, node, call)
        return self.objects.call(callee, call)

    def _mapping_call(self, method: ast.Attribute, arguments: list[Value]) -> None:
        if method.attr == "get" and arguments:
            self.idioms.namespace_key(method, method.value, arguments[0])
        elif method.attr == "update" and self.scope.is_deferred:
            self.idioms.write_in_function(method, method.value)

    def module(self, node: Node, name: str) -> Api | None:
        return None if name.partition(".")[0] in self.local_modules else self.judge.module(node, name)

    def _import_module(self, node: ast.Call, call: Call) -> Value:
        name = literal(call.argument(0))
        is_absolute = isinstance(name, str) and len(call.positional) == 1 and not call.keywords
        module = self.module(node, name) if is_absolute else None
        return module if module and "." not in module.name else None

    def _hasattr(self, node: ast.Call, call: Call) -> Value:
        name = literal(call.argument(1))
        if isinstance(name, str) and not isinstance(call.argument(0), Api):
            self.stored_attributes.add(name)
        return self.objects.probe(call.argument(0), name)

    def _getattr(self, node: ast.Call, call: Call) -> Value:
        name = literal(call.argument(1))
        if len(call.positional) == 2 and isinstance(name, str):
            return self.objects.attribute(node, call.argument(0), name)
        return self._hasattr(node, call)

    def _setattr(self, _: ast.Call, call: Call) -> None:
        if isinstance(name := literal(call.argument(1)), str):
            self.stored_attributes.add(name)

    def _isinstance(self, node: ast.Call, call: Call) -> None:
        """Code that asks for the class of an object goes on to use it as something else than it was declared."""
        match node.args:
            case [ast.Name(id=name), *_] if isinstance(call.argument(0), Instance | LocalInstance):
                self.scope.bind(name, None)

    def _super(self, *_: object) -> Value:
        cls = self.enclosing_class
        return LocalInstance(LocalClass(cls.lineage, overridden=cls.members)) if cls else None

    def _subscript(self, node: ast.Subscript) -> Value:
        value, index = self.evaluate(node.value), self._index(node)
        self.idioms.subscript(node, value, index)
        return self.objects.subscript(node, value, index)

    def _index(self, node: ast.Subscript) -> Value:
        """Of several, the first."""
        if not isinstance(node.slice, ast.Tuple):
            return self.evaluate(node.slice)
        parts = node.slice.elts
        if syntax.is_bare_tuple(node.slice) and any(isinstance(part, ast.Starred) for part in parts):
            self.features.append(("star-subscript", node.slice))
        return next(iter([self.evaluate(part) for part in parts]), None)

    def _slice(self, node: ast.Slice) -> Value:
        bounds = [literal(self.evaluate(part)) if part else None for part in (node.lower, node.upper, node.step)]
        return self.objects.make("slice", NO_LITERAL if NO_LITERAL in bounds else slice(*bounds))

    def _tuple(self, node: ast.Tuple) -> Value:
        items = [self.evaluate(item) for item in node.elts]
        if any(map(guards.is_guard, items)):
            return guards.gather(items)
        return self.objects.make("tuple", folding.gather(items), join(*items))

    def _collection(self, node: ast.List | ast.Set) -> Value:
        items = [self.evaluate(item) for item in node.elts]
        return self.objects.make(_CONTAINERS[type(node)], folding.gather(items) if items else NO_LITERAL, join(*items))

    def _dict(self, node: ast.Dict) -> Value:
        for part in filter(None, node.keys + node.values):
            self.evaluate(part)
        return self.objects.make("dict")

    def _comprehension(self, node: _Comprehension) -> Value:
        outer, live = self.scope, self.flow.live
        inner = Scope(outer)
        for generator in node.generators:
            item = self.objects.iterate(generator.iter, self.evaluate(generator.iter))
            self.scope = inner
            self.assign(generator.target, None if generator.is_async else item)
            for condition in generator.ifs:
                self.flow.live &= self.test(condition).holds
        item = self.evaluate(node.key if isinstance(node, ast.DictComp) else node.elt)
        if isinstance(node, ast.DictComp):
            self.evaluate(node.value)
        self.scope, self.flow.live = outer, live
        if isinstance(node, ast.GeneratorExp):
            return self.objects.generator(item)
        return self.objects.make(_CONTAINERS[type(node)], item=item)

    def _lambda(self, node: ast.Lambda) -> None:
        self.children(node.args)
        outer, self.scope = self.scope, Scope(self.scope)
        for parameter in parameters(node.args):
            self.scope.bind(parameter.arg, None)
        self.evaluate(node.body)
        self.scope = outer

    def _binary(self, node: ast.BinOp) -> Value:
        """A loop, because generated code chains thousands of operators."""
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.evaluate(chain[-1].left)
        for link in reversed(chain):
            right = self.evaluate(link.right)
            if isinstance(link.op, ast.Mod):
                self.idioms.conversions.percent_format(link, value, right)
            value = self.objects.combine(link, value, right)
        return value

    def _unary(self, node: ast.UnaryOp) -> Value:
        value = self.evaluate(node.operand)
        if isinstance(node.op, ast.Not):
            return _guard(guards.negate(self._truth(node.operand, value)))
        if isinstance(node.op, ast.Invert):
            return self.objects.operate(node, value, "__invert__", "inverting")
        number = literal(value)
        is_negated = isinstance(node.op, ast.USub) and isinstance(number, int | float)
        return self.objects.make(type(number).__name__, -number) if is_negated else None

    def _boolean(self, node: ast.BoolOp) -> Value:
        """Each operand runs only where those before it let it."""
        turn = guards.negate if isinstance(node.op, ast.Or) else lambda condition: condition
        values, conditions = [], []
        with self.flow.narrowed(targets.ALL):
            for operand in node.values:
                values.append(self.evaluate(operand))
                is_last = len(values) == len(node.values)
                conditions.append(turn(guards.truth(values[-1]) if is_last else self._truth(operand, values[-1])))
                self.flow.live &= conditions[-1].holds
        return turn(guards.conjoin(conditions)) if any(map(guards.is_guard, values)) else join(*values)

    def _compare(self, node: ast.Compare) -> Value:
        operands = [self.evaluate(operand) for operand in (node.left, *node.comparators)]
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            self.idioms.membership(node, *operands[:2])
        elif isinstance(operands[0], Condition) and literal(operands[1]) is None:
            return guards.negate(operands[0]) if isinstance(node.ops[0], ast.Is | ast.Eq) else operands[0]
        return guards.compare(node.ops, operands) if any(map(guards.is_guard, operands)) else None

    def _choice(self, node: ast.IfExp) -> Value:
        condition = self.test(node.test)
        with self.flow.narrowed(condition.holds):
            body = self.evaluate(node.body)
        with self.flow.narrowed(condition.fails):
            return join(body, self.evaluate(node.orelse))

    def _named(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.assign(node.target, value)
        return value

    def _await(self, node: ast.Await) -> Value:
        value = self.evaluate(node.value)
        return value.result if isinstance(value, Coroutine) else None

    def _f_string(self, node: ast.JoinedStr) -> Value:
        if not self._is_in_f_string and syntax.needs_new_f_strings(self.lines, node):
            self.features.append(("f-string", node))
        outer, self._is_in_f_string = self._is_in_f_string, True
        for field in node.values:
            if isinstance(field, ast.FormattedValue):
                specification = literal(self.evaluate(field.format_spec)) if field.format_spec else ""
                self.idioms.conversions.field(
                    field, self.evaluate(field.value), chr(max(field.conversion, 0)), specification
                )
        self._is_in_f_string = outer
        texts = [part.value for part in node.values if isinstance(part, ast.Constant) and isinstance(part.value, str)]
        return self.objects.make("str", "".join(texts) if len(texts) == len(node.values) else NO_LITERAL)

    def _template(self, node: Any) -> None:
        self.features.append(("t-string", node))
        outer, self._is_in_f_string = self._is_in_f_string, True
        for part in node.values:
            if not isinstance(part, ast.Constant):
                self.children(part)
        self._is_in_f_string = outer


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    variadic = filter(None, (arguments.vararg, arguments.kwarg))
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *variadic]


def _exports(module: Api, name: str) -> bool:
    return not name.startswith("_") and module.member(name) is not None


def _guard(condition: Condition) -> Value:
    return None if condition == guards.EITHER_WAY else condition


_INTROSPECTION: dict[str, Callable[[Evaluator, ast.Call, Call], Value]] = {
    "hasattr": Evaluator._hasattr,
    "getattr": Evaluator._getattr,
    "setattr": Evaluator._setattr,
    "isinstance": Evaluator._isinstance,
    "super": Evaluator._super,
    "__import__": Evaluator._import_module,
    "importlib.import_module": Evaluator._import_module,
}
_EXPRESSIONS: dict[type | None, Callable[[Evaluator, Any], Value]] = {
    ast.Name: Evaluator._name,
    ast.Constant: Evaluator._constant,
    ast.Attribute: Evaluator._attribute,
    ast.Call: Evaluator._call,
    ast.Subscript: Evaluator._subscript,
    ast.Slice: Evaluator._slice,
    ast.Tuple: Evaluator._tuple,
    ast.Dict: Evaluator._dict,
    ast.Lambda: Evaluator._lambda,
    ast.BinOp: Evaluator._binary,
    ast.UnaryOp: Evaluator._unary,
    ast.BoolOp: Evaluator._boolean,
    ast.Compare: Evaluator._compare,
    ast.IfExp: Evaluator._choice,
    ast.NamedExpr: Evaluator._named,
    ast.Await: Evaluator._await,
    ast.JoinedStr: Evaluator._f_string,
    getattr(ast, "TemplateStr", None): Evaluator._template,
    **dict.fromkeys((ast.List, ast.Set), Evaluator._collection),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), Evaluator._comprehension),
}
