"""What each name is bound to, as the code runs from top to bottom."""

from collections.abc import Sequence

from stdlore.history.check.targets import Targets
from stdlore.history.check.values import UNBOUND, Condition, Instance, Value, join, literal

Changes = dict[str, Value]

_FLAG_BRANCHES = 4


class Scope:
    def __init__(self, parent: "Scope | None" = None, *, is_deferred: bool = False, is_class: bool = False) -> None:
        """A deferred scope, a function's, runs at some later time, so it may see any value that an outer name had."""
        self.parent = parent.parent if parent and parent.is_class else parent
        self.is_deferred = is_deferred
        self.runs_later = is_deferred or bool(parent and parent.runs_later)
        self.is_class = is_class
        self.current: dict[str, Value] = {}
        self.ever: dict[str, Value] = {}
        self.phantoms: set[str] = set()
        """The names that only type checkers see bound."""
        self._settled: dict[str, Value] = {}
        self._undo: list[Changes] = []

    def lookup(self, name: str) -> Value:
        scope, is_later = self, False
        while scope:
            if name in scope.ever:
                return scope._settled.get(name, scope.ever[name]) if is_later else scope.current.get(name)
            scope, is_later = scope.parent, is_later or scope.is_deferred
        return UNBOUND

    def bind(self, name: str, value: Value) -> None:
        if not self._undo:
            self._settled[name] = join(self._settled[name], value) if name in self._settled else value
        elif name not in self._undo[-1]:
            self._undo[-1][name] = self.current.get(name, UNBOUND)
        self.current[name] = self.ever[name] = value
        self.phantoms.discard(name)

    def share(self, name: str) -> None:
        """A `global` or `nonlocal` name may be set to anything."""
        scope = self.parent
        while scope:
            if name in scope.ever or not scope.parent:
                scope._settled[name] = scope.ever[name] = None
            scope = scope.parent

    def open_branch(self) -> None:
        self._undo.append({})

    def close_branch(self) -> Changes:
        """Take back what the branch bound, and return it."""
        changes = {}
        for name, earlier in self._undo.pop().items():
            changes[name] = self.current.pop(name)
            if earlier is not UNBOUND:
                self.current[name] = earlier
        return changes

    def merge(self, branches: Sequence[tuple[Targets, Changes]]) -> None:
        """Bind what the branches agree on. Each comes with the interpreters that can reach its end."""
        outcomes: dict[str, list[Value]] = {}
        for _, changes in branches:
            for name, value in changes.items():
                outcomes.setdefault(name, []).append(value)
        for name, values in outcomes.items():
            earlier = self.current.get(name, UNBOUND)
            may_be_flag = len(branches) <= _FLAG_BRANCHES and isinstance(literal(values[0]), bool)
            flag = may_be_flag and _flag([(reached, changes.get(name, earlier)) for reached, changes in branches])
            self.bind(name, flag or join(*values, earlier if len(values) < len(branches) else UNBOUND))


def _flag(outcomes: list[tuple[Targets, Value]]) -> Condition | None:
    """`HAS_TOML = True` in one branch of a guard, and `False` in the other, is as good as the guard."""
    sides = {True: 0, False: 0}
    for reached, value in outcomes:
        if not (isinstance(value, Instance) and isinstance(value.literal, bool)):
            return None
        sides[value.literal] |= reached
    return Condition(sides[True], sides[False]) if 0 != sides[True] != sides[False] != 0 else None
