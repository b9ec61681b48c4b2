"""Walk statements, keeping track of which interpreters reach each one."""

import ast
import sys
from collections.abc import Callable, Iterable, Sequence

from stdlore.history.check import guards, syntax, targets
from stdlore.history.check.changes import report
from stdlore.history.check.expressions import Evaluator
from stdlore.history.check.scopes import Changes
from stdlore.history.check.targets import Targets
from stdlore.history.check.values import Instance, instance_of

_PROBES = frozenset({"ImportError", "AttributeError", "NameError"})
_FAILURES = _PROBES | {"TypeError", "ValueError"}
_SYNONYMS = {"ModuleNotFoundError": "ImportError", "error": "ValueError"}
_EXITS = {"exit", "_exit", "quit", "skip", "skipTest"}
_EXPECTERS = {"suppress", "raises", "assertRaises", "assertRaisesRegex"}
_SHORT_ATTEMPT = 3
_WALKS = {kind: sys.intern(f"walk_{kind.__name__}") for kind in ast.stmt.__subclasses__()}


class Branches:
    """Alternative paths through one statement, which meet again after it."""

    def __init__(self, walker: "Walker") -> None:
        self._walker = walker
        self._entry = walker.flow.live
        self._outcomes: list[tuple[Targets, Changes]] = []
        self._has_left = False

    def take(self, live: Targets, run: Callable[[], bool]) -> None:
        """`run` walks the path, and returns whether it reaches its end."""
        walker = self._walker
        walker.flow.live = live
        walker.scope.open_branch()
        has_ended = run()
        changes = walker.scope.close_branch()
        if has_ended:
            self._outcomes.append((walker.flow.live, changes))
        self._has_left |= not has_ended or walker.flow.live != live

    def meet(self) -> bool:
        reached = 0
        for live, _ in self._outcomes:
            reached |= live
        self._walker.scope.merge(self._outcomes)
        self._walker.flow.live = reached if self._has_left else self._entry
        return bool(self._outcomes)


class Walker(Evaluator):
    """Each method for a statement returns False if the code after it is not reached."""

    def block(self, body: Iterable[ast.stmt]) -> bool:
        goes_on = True
        for node in body:
            self.flow.statement_line = node.lineno
            if getattr(self, _WALKS[type(node)], self.children)(node) is False:
                goes_on = False
        return goes_on

    def walk_Expr(self, node: ast.Expr) -> bool:
        self.evaluate(node.value)
        return not isinstance(node.value, ast.Call) or last_name(node.value.func) not in _EXITS

    def walk_Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, value)

    def walk_AugAssign(self, node: ast.AugAssign) -> None:
        before, _ = self.evaluate(node.target), self.evaluate(node.value)
        is_kept = isinstance(before, Instance) and before.cls.name in {"str", "bytes", "list", "pathlib.Path"}
        self.assign(node.target, Instance(before.cls) if is_kept and isinstance(before, Instance) else None)

    def walk_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            self.assign(target, None)

    def walk_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        for name in node.names:
            self.scope.share(name)

    def walk_Return(self, node: ast.Return) -> bool:
        if node.value:
            self.evaluate(node.value)
        return False

    def walk_Raise(self, node: ast.Raise | ast.Break | ast.Continue) -> bool:
        self.children(node)
        return False

    walk_Nonlocal = walk_Global
    walk_Break = walk_Continue = walk_Raise

    def walk_Assert(self, node: ast.Assert) -> None:
        condition = self.test(node.test)
        if node.msg:
            with self.flow.narrowed(condition.fails):
                self.evaluate(node.msg)
        self.flow.live &= condition.holds

    def walk_If(self, node: ast.If) -> bool:
        branches, rest = Branches(self), [node]
        while len(rest) == 1 and isinstance(link := rest[0], ast.If):
            self.flow.statement_line = link.lineno
            condition, live = self.test(link.test), self.flow.live
            branches.take(live & condition.holds, lambda link=link: self._narrowed_block(link))
            self.flow.live, rest = live & condition.fails, link.orelse
        branches.take(self.flow.live, lambda: self.block(rest))
        return branches.meet()

    def _narrowed_block(self, node: ast.If) -> bool:
        match (
            node.test.values[0]
            if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And)
            else node.test
        ):
            case ast.Call(ast.Name(id="isinstance"), [ast.Name(id=name), ast.Name() | ast.Attribute() as cls]):
                self.scope.bind(name, instance_of(self.peek(cls)))
        return self.block(node.body)

    def walk_While(self, node: ast.While) -> None:
        self._loop(node, self.test(node.test).holds)

    def walk_For(self, node: ast.For) -> None:
        self.assign(node.target, self.objects.iterate(node.iter, self.evaluate(node.iter)))
        self._loop(node, targets.ALL)

    def walk_AsyncFor(self, node: ast.AsyncFor) -> None:
        self.objects.operate(node.iter, self.evaluate(node.iter), "__aiter__", "`async for` over")
        self.assign(node.target, None)
        self._loop(node, targets.ALL)

    def _loop(self, node: ast.While | ast.For | ast.AsyncFor, entered: Targets) -> None:
        for body, live in ((node.body, entered), (node.orelse, targets.ALL)):
            self.scope.open_branch()
            with self.flow.narrowed(live):
                self.block(body)
            self.scope.merge([(targets.ALL, self.scope.close_branch()), (targets.ALL, {})])

    def walk_Match(self, node: ast.Match) -> bool:
        subject, branches = self.evaluate(node.subject), Branches(self)
        live = 0 if guards.is_guard(subject) else self.flow.live
        if isinstance(node.subject, ast.Name):
            self.scope.bind(node.subject.id, subject if guards.is_guard(subject) else None)
        for case in node.cases:
            branches.take(live, lambda case=case: self._case(case))
        branches.take(live, lambda: True)
        return branches.meet()

    def _case(self, case: ast.match_case) -> bool:
        self.children(case.pattern)
        for pattern in ast.walk(case.pattern):
            if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
                self.scope.bind(name, None)
        with self.flow.narrowed(self.test(case.guard).holds if case.guard else targets.ALL):
            return self.block(case.body)

    def walk_With(self, node: ast.With | ast.AsyncWith) -> bool:
        caught, live, expected = self.flow.caught, self.flow.live, frozenset[str]()
        for item in node.items:
            self._enter(item, is_async=isinstance(node, ast.AsyncWith))
            if isinstance(call := item.context_expr, ast.Call) and last_name(call.func) in _EXPECTERS:
                expected |= _failures(call.args, is_probe=True) or {""}
        self.flow.caught |= expected
        goes_on = self.block(node.body)
        self.flow.caught = caught
        if expected:
            self.flow.live = live
        return goes_on or bool(expected)

    walk_AsyncWith = walk_With

    def _enter(self, item: ast.withitem, *, is_async: bool) -> None:
        manager = self.evaluate(item.context_expr)
        method, action = ("__aenter__", "`async with` on") if is_async else ("__enter__", "`with` on")
        entered = self.objects.operate(item.context_expr, manager, method, action)
        if item.optional_vars:
            self.assign(item.optional_vars, entered)

    def walk_Try(self, node: ast.Try | ast.TryStar) -> bool:
        entry, branches = self.flow.live, Branches(self)
        caught = [_caught(handler, node.body) for handler in node.handlers]
        outer_fallen, self.flow.fallen = self.flow.fallen, 0
        branches.take(entry, lambda: self._attempt(node, frozenset().union(*caught)))
        fallen, self.flow.fallen = self.flow.fallen, outer_fallen
        for handler, failures in zip(node.handlers, caught, strict=True):
            # A fallback that no known version needs is there for an older one, or for another package.
            live = fallen if failures and fallen else 0 if failures & _PROBES else entry
            branches.take(live, lambda handler=handler: self._handle(handler))
        goes_on = branches.meet()
        after, self.flow.live = self.flow.live, entry
        goes_on &= self.block(node.finalbody)
        if node.finalbody and isinstance(node.finalbody[-1], ast.Return | ast.Break | ast.Continue):
            report(self.flow, "leaving-finally", node.finalbody[-1])
        self.flow.live &= after
        return goes_on

    def walk_TryStar(self, node: ast.TryStar) -> bool:
        self.features.append(("except-star", node.handlers[0]))
        return self.walk_Try(node)

    def _attempt(self, node: ast.Try | ast.TryStar, failures: frozenset[str]) -> bool:
        outer = self.flow.caught
        self.flow.caught |= failures
        goes_on = self.block(node.body)
        self.flow.caught = outer
        return self.block(node.orelse) and goes_on

    def _handle(self, handler: ast.ExceptHandler) -> bool:
        self.flow.statement_line = handler.lineno
        if syntax.is_bare_tuple(handler.type) and handler.type:
            self.features.append(("bare-except-list", handler.type))
        cls = self.evaluate(handler.type) if handler.type else None
        if handler.name:
            self.scope.bind(handler.name, instance_of(cls))
        return self.block(handler.body)


def _caught(handler: ast.ExceptHandler, body: Sequence[ast.stmt]) -> frozenset[str]:
    """The failures that a handler falls back from. One that catches everything does so only after a brief attempt."""
    classes = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    is_brief = len(body) <= _SHORT_ATTEMPT and not handler.name and not isinstance(handler.body[-1], ast.Raise)
    return _failures(classes, is_probe=is_brief or isinstance(body[0], ast.Import | ast.ImportFrom))


def _failures(classes: Sequence[ast.expr | None], *, is_probe: bool) -> frozenset[str]:
    names = {last_name(cls) if cls else "Exception" for cls in classes}
    if is_probe and names & {"Exception", "BaseException"}:
        return _FAILURES
    return _FAILURES & {_SYNONYMS.get(name, name) for name in names}


def last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
