"""Which interpreters reach the code under inspection, and what has been found so far."""

import ast
from typing import Literal, NamedTuple

from stdlore.history.check import targets
from stdlore.history.check.targets import Targets

Severity = Literal["error", "warning", "note"]
Node = ast.expr | ast.stmt | ast.alias | ast.keyword | ast.excepthandler


class Advice(NamedTuple):
    symbol: str
    message: str
    replacement: str = ""
    slug: str = ""
    anchor: str = ""


class Observation(NamedTuple):
    node: Node
    statement_line: int
    severity: Severity
    affected: Targets
    advice: Advice
    needs: str = ""
    """The oldest release that has what the code uses, if older ones lack it."""
    attribute: str = ""
    """The name that is missing. The code may supply it itself, further down."""


class Flow:
    def __init__(self, everywhere: Targets, asked: Targets) -> None:
        self.asked = asked
        self.live = everywhere
        self.caught: frozenset[str] = frozenset()
        """The exceptions that a fallback stands ready for."""
        self.fallen: Targets = 0
        """The interpreters that have taken that fallback."""
        self.is_async = False
        self.statement_line = 1
        self.observations: list[Observation] = []

    def fail(
        self, node: Node, raises: str, failing: Targets, advice: Advice, needs: str = "", attribute: str = ""
    ) -> None:
        failing &= self.live
        if raises in self.caught:
            self.live &= ~failing
            self.fallen |= failing
        elif failing:
            self.observations.append(Observation(node, self.statement_line, "error", failing, advice, needs, attribute))

    def mention(self, node: Node, severity: Severity, affected: Targets, advice: Advice, attribute: str = "") -> None:
        if affected := affected & self.live & self.asked:
            self.observations.append(Observation(node, self.statement_line, severity, affected, advice, "", attribute))

    def crosses(self, version: str) -> bool:
        """Whether a change made in a version lies inside the range. A range of one version holds its own changes."""
        reached, later = self.live & self.asked, targets.since(version)
        if reached & later and reached & ~later:
            return True
        return bool(reached) and self.asked == targets.of_versions([".".join(version.split(".")[:2])])

    def narrowed(self, live: Targets) -> "_Narrowing":
        """Within this context, only these interpreters are reached."""
        return _Narrowing(self, live)


class _Narrowing:
    """A class, because `contextlib.contextmanager` would cost several percent of a whole check."""

    def __init__(self, flow: Flow, live: Targets) -> None:
        self._flow, self._outer, self._inner = flow, flow.live, flow.live & live

    def __enter__(self) -> None:
        self._flow.live = self._inner

    def __exit__(self, *_: object) -> None:
        self._flow.live = self._outer
