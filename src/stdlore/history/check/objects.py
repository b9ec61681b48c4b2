"""What attributes, calls and operators give, for the values that the checker can follow."""

import ast
import operator

from stdlore.history.check import folding, guards, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.flow import Flow, Node
from stdlore.history.check.stdlib import Api, Stdlib
from stdlore.history.check.uses import Judge
from stdlore.history.check.values import (
    NO_LITERAL,
    UNBOUND,
    Alias,
    Condition,
    Coroutine,
    Function,
    Instance,
    LocalClass,
    LocalInstance,
    Method,
    Reading,
    Value,
    as_object,
    is_a,
    literal,
)

_PLAIN_RESULTS = {"builtins.str", "builtins.bytes", "builtins.list", "builtins.bool"}
_NUMBERS = {"builtins.int", "builtins.float", "builtins.complex"}
_OPERATORS = {ast.Add: "__add__", ast.Sub: "__sub__", ast.Div: "__truediv__", ast.Mod: "__mod__", ast.Mult: "__mul__"}


class Objects:
    def __init__(self, stdlib: Stdlib, flow: Flow, judge: Judge) -> None:
        self._stdlib = stdlib
        self._flow = flow
        self._judge = judge
        self._classes: dict[str, Api | None] = {}

    def make(self, builtin: str, value: object = NO_LITERAL, item: Value = None) -> Value:
        """An instance of a built-in class."""
        if builtin not in self._classes:
            self._classes[builtin] = self._stdlib.builtins.member(builtin)
        cls = self._classes[builtin]
        return Instance(cls or self._stdlib.builtins, cls is not None, value, item)

    def generator(self, item: Value) -> Value:
        types = self._stdlib.module("types")
        cls = types and types.member("GeneratorType")
        return Instance(cls, item=item) if cls else None

    def attribute(self, node: Node, owner: Value, name: str) -> Value:
        if isinstance(owner, Api) and owner.is_data and (reading := guards.VARIABLES.get(f"{owner.name}.{name}")):
            return reading
        match as_object(owner):
            case Instance(cls) as instance if cls.kind == "class":
                return _taken(
                    self._judge.member(node, cls, name, "AttributeError", is_exact=instance.is_exact), instance
                )
            case Api(kind="module") as module:
                return _seen(self._judge.member(node, module, name, "AttributeError", is_exact=True))
            case Api(kind="class") as cls:
                return self._class_attribute(node, cls, name)
            case LocalInstance(cls) as instance:
                own = cls.own(name)
                return _taken(self._inherited(node, cls, name), instance) if own is UNBOUND else _through_instance(own)
            case LocalClass() as cls:
                own = cls.own(name)
                inherited = _seen(self._inherited(node, cls, name)) if own is UNBOUND else None
                return inherited or _class_member(cls, name, own)
            case Reading() as reading:
                return guards.derive(operator.attrgetter(name), reading) if name in guards.READABLE else None
        return owner if owner is guards.OPAQUE else guards.unknown(name)

    def probe(self, owner: Value, name: object) -> Value:
        """`hasattr(owner, name)`."""
        subject = as_object(owner)
        holders = subject.cls.stdlib_bases if isinstance(subject, LocalInstance) else [subject]
        holder = holders[0] if holders else None
        api = holder.cls if isinstance(holder, Instance) else holder
        if not isinstance(api, Api) or not isinstance(name, str):
            return None
        member = api.member(name)
        present = member.present if member else 0
        # Where the stubs have it everywhere, the test is there for a version or a build that they do not describe.
        return Condition(present, targets.ALL & ~present)

    def call(self, callee: Value, call: Call) -> Value:
        match callee:
            case Method(api, receiver):
                return self._call_api(api, call, is_exact=isinstance(receiver, Instance) and receiver.is_exact)
            case Api(kind="method") if not callee.flags & {"staticmethod", "classmethod"} and _is_unbound(callee):
                return self._call_api(callee, call._replace(positional=call.positional[1:]), is_exact=True)
            case Api() if callee.qualified in guards.FUNCTIONS:
                return guards.FUNCTIONS[callee.qualified]
            case (Api() as api) | Alias(api, _):
                return self._call_api(api, call, is_exact=True)
            case LocalClass():
                return LocalInstance(callee)
            case Function(result):
                return result
            case Reading():
                return guards.derive(lambda method, *arguments: method(*arguments), callee, *call.positional)
        return guards.OPAQUE if callee is guards.OPAQUE else None

    def operate(self, node: Node, value: Value, method: str, action: str) -> Value:
        """Use a value in a way that calls a special method, and return the method's result."""
        subject = as_object(value)
        if not isinstance(subject, Instance) or subject.cls.kind != "class":
            return None
        found = self._judge.protocol(node, subject.cls, method, action)
        result = found and found.result(tuple(range(len(found.overloads))))
        if result and result.qualified == subject.cls.qualified:
            return Instance(result, subject.is_exact, item=subject.item)
        return Instance(result) if result else None

    def iterate(self, node: Node, value: Value) -> Value:
        if isinstance(value, LocalClass) and is_a(value, "enum.Enum"):
            return LocalInstance(value)
        if isinstance(value, LocalInstance) and value.cls.own("__iter__") is UNBOUND:
            for base in value.cls.stdlib_bases:
                self._judge.protocol(node, base, "__iter__", "iterating over")
        self.operate(node, value, "__iter__", "iterating over")
        return value.item if isinstance(value, Instance) else None

    def subscript(self, node: Node, value: Value, index: Value) -> Value:
        if isinstance(value, Reading):
            return guards.derive(operator.getitem, value, index)
        if isinstance(value, Api) and (value.kind == "class" or value.qualified.startswith("typing.")):
            if value.kind == "class":
                self._judge.protocol(node, value, "__class_getitem__", "subscripting")
            return Alias(value, index)
        if isinstance(value, LocalClass):
            return LocalInstance(value) if is_a(value, "enum.Enum") else value
        result = self.operate(node, value, "__getitem__", "indexing")
        if isinstance(value, Instance) and is_a(value, "builtins.list") and isinstance(literal(index), int):
            return value.item
        return value if value is guards.OPAQUE else result

    def combine(self, node: ast.BinOp, left: Value, right: Value) -> Value:
        kind = type(node.op)
        if kind is ast.BitOr:
            return _union(left, right)
        if (folded := folding.fold(kind, literal(left), literal(right))) is not NO_LITERAL:
            return self.make(type(folded).__name__, folded)
        if is_a(left, *_NUMBERS):
            is_float = kind is ast.Div or is_a(left, "builtins.float") or is_a(right, "builtins.float")
            return self.make("float") if is_float and is_a(right, "builtins.int", "builtins.float") else None
        if guards.tells_version(left) or guards.tells_version(right):
            return guards.OPAQUE
        result = self.operate(node, left, _OPERATORS[kind], "this operator on") if kind in _OPERATORS else None
        # The right operand may take the operation over, with a result of its own class.
        return result._replace(is_exact=False) if isinstance(result, Instance) else None

    def _class_attribute(self, node: Node, cls: Api, name: str) -> Value:
        if not cls.member(name) and cls.metaclass_has(name):
            return None
        return _seen(self._judge.member(node, cls, name, "AttributeError", is_exact=not cls.is_vague))

    def _inherited(self, node: Node, cls: LocalClass, name: str) -> Api | None:
        holders = [(base, member) for base in cls.stdlib_bases if (member := base.member(name))]
        if not holders:
            return None
        base, member = max(holders, key=lambda holder: holder[1].present.bit_count())
        if name in cls.overridden and not name.startswith("__"):
            return member  # A hook that passes the call on is called only by the versions that have it.
        return self._judge.member(node, base, name, "AttributeError", is_exact=False)

    def _make_action(self, call: Call) -> None:
        """`add_argument` hands its other keywords to the class that `action` names."""
        action = call.keywords.get("action")
        if isinstance(action, Api) and action.kind == "class":
            keywords = {name: value for name, value in call.keywords.items() if name != "action"}
            self._judge.call(action, Call(call.node, [], keywords, is_open=True), is_exact=False)

    def _call_api(self, api: Api, call: Call, *, is_exact: bool) -> Value:
        if "enum.Enum" in api.ancestors:
            return _functional_enum(api, call) if len(call.positional) + len(call.keywords) > 1 else Instance(api)
        fitting = self._judge.call(api, call, is_exact=is_exact)
        if api.qualified == "argparse._ActionsContainer.add_argument":
            self._make_action(call)
        if Reading in map(type, call.positional) and any(map(guards.tells_version, call.positional)):
            return guards.OPAQUE
        if api.qualified == "math.factorial":
            return self.make("int", folding.factorial(literal(call.argument(0))))
        if api.kind == "class":
            return None if api.is_vague else Instance(api, True)
        if not call.positional and not call.keywords:
            fitting = _earliest(api, fitting)
        cls = api.result(fitting or tuple(range(len(api.overloads)))) if api.overloads else None
        if cls:
            self._judge.result(call.node, api, cls)
        item = Instance(api.item_class) if api.item_class else None
        result = Instance(cls, cls.qualified in _PLAIN_RESULTS or _is_concrete(cls, api), item=item) if cls else None
        return Coroutine(result) if "async" in api.flags else result


def _seen(api: Api | None) -> Value:
    return guards.variable(api) if api and api.is_data else api


def _taken(member: Api | None, receiver: Value) -> Value:
    if member and member.kind == "method":
        return Method(member, receiver)
    return as_object(member)


def _through_instance(member: Value) -> Value:
    """A descriptor gives something other than itself, and an instance may replace what its class holds."""
    if isinstance(member, LocalInstance):
        return member if member.cls.own("__get__") is UNBOUND and not is_a(member, "builtins.property") else None
    if isinstance(member, Instance):
        return None if member.cls.member("__get__") else member._replace(is_exact=False)
    return member


def _is_unbound(method: Api) -> bool:
    """`random.shuffle` is a method too, but of a hidden instance."""
    return bool(method.owner and method.owner.kind == "class")


def _earliest(api: Api, fitting: tuple[int, ...]) -> tuple[int, ...]:
    """With no arguments to tell overloads apart, the first in each version is the one."""
    taken, chosen = 0, []
    for index in fitting:
        if api.overloads[index].where & ~taken:
            chosen.append(index)
        taken |= api.overloads[index].where
    return tuple(chosen)


def _is_concrete(result: Api, function: Api) -> bool:
    """An alternative constructor, such as `datetime.now`, gives the class that it was called on."""
    return "final" in result.flags or (
        "classmethod" in function.flags and bool(function.owner and function.owner.qualified == result.qualified)
    )


def _class_member(cls: LocalClass, name: str, value: Value) -> Value:
    is_member = (
        is_a(cls, "enum.Enum") and not name.startswith("_") and (value is UNBOUND or isinstance(value, Instance))
    )
    return LocalInstance(cls) if is_member else None if value is UNBOUND else value


def _functional_enum(base: Api, call: Call) -> LocalClass:
    """`Enum("Color", ...)`. Its members are not read: any public attribute of it is taken for one."""
    mixin = [call.keywords["type"]] if "type" in call.keywords else []
    return LocalClass.deriving([*mixin, base])


def _union(left: Value, right: Value) -> Value:
    """As a type, `X | None` stands for X. Flags and sets keep their class."""
    if literal(right) is None or literal(left) is None:
        return left if literal(right) is None else right
    if isinstance(left, LocalInstance) and left == right and is_a(left, "enum.Flag"):
        return left
    return Instance(left.cls) if isinstance(left, Instance) and is_a(left, "builtins.set") else None
