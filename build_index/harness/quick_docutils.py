"""Stand-ins for the few methods of docutils in which a build spends half of its time. Each behaves the same."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from docutils import nodes
from docutils.parsers.rst import states

_findall = nodes.Node.findall
_implicit_inline = states.Inliner.implicit_inline
_init_customizations = states.Inliner.init_customizations

_MARK = re.compile(r"[*`_|]")


def findall(self: nodes.Node, condition: Any = None, *args: Any, **options: Any) -> Iterator[nodes.Node]:
    if args or options or not isinstance(condition, type | tuple):
        return _findall(self, condition, *args, **options)
    if isinstance(self, nodes.document) and not _census.may_hold(self, condition):
        return iter(())
    return _instances(self, condition)


class _Census:
    """The kinds of node on the page in hand. Most transforms search every page for a kind that few pages have."""

    def __init__(self) -> None:
        self.page: nodes.document | None = None
        self.kinds: set[type] = set()

    def may_hold(self, page: nodes.document, kind: Any) -> bool:
        if page is not self.page:
            self.page, self.kinds = page, set(map(type, _instances(page, nodes.Node)))
        return any(issubclass(present, kind) for present in self.kinds)


_census = _Census()


def _instances(root: nodes.Node, kind: Any) -> Iterator[nodes.Node]:
    """As lazy as the original, but with one generator for the tree in place of one for each node."""
    open_lists: list[Iterator[Any]] = [iter((root,))]
    while open_lists:
        for node in open_lists[-1]:
            if isinstance(node, kind):
                yield node
            if node.children:
                open_lists.append(iter(node.children))
                break
        else:
            open_lists.pop()


def setup_child(self: nodes.Node, child: Any) -> None:
    child.parent = self
    _census.kinds.add(type(child))
    if (document := self.document) is not None:
        child.document = document
        if child.source is None:
            child.source = document.current_source
        if child.line is None:
            child.line = document.current_line


def implicit_inline(self: states.Inliner, text: str, lineno: int) -> list[Any]:
    """The pattern for a bare address is slow, and cannot match without a colon or an at sign."""
    if "@" in text or ":" in text or not text:
        return _implicit_inline(self, text, lineno)
    return [nodes.Text(text)]


class _MarkupPattern:
    """Inline markup has one of four marks in its first word, so the slow search can start at that word."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.pattern = pattern

    def search(self, text: str) -> re.Match[str] | None:
        mark = _MARK.search(text)
        return mark and self.pattern.search(text, text.rfind(" ", 0, mark.start()) + 1)


def init_customizations(self: Any, settings: Any) -> None:
    _init_customizations(self, settings)
    self.patterns.initial = _MarkupPattern(self.patterns.initial)


class _StatesOnDemand(dict[str, Any]):
    def __init__(self, machine: Any, kinds: Iterable[type]) -> None:
        self.machine = machine
        self.kinds = {kind.__name__: kind for kind in kinds}

    def __missing__(self, name: str) -> Any:
        state = self[name] = self.kinds[name](self.machine, self.machine.debug)
        if hasattr(self.machine, "memo"):  # It is running already.
            state.runtime_init()
        return state


class SparingStateMachine(states.NestedStateMachine):
    """Every list and every run of directives gets a new machine, which uses one or two of its fifteen states."""

    def add_states(self, state_classes: Iterable[type]) -> None:
        self.states = _StatesOnDemand(self, state_classes)


def install() -> None:
    for stand_in in (findall, setup_child):
        setattr(nodes.Node, stand_in.__name__, stand_in)
    for stand_in in (implicit_inline, init_customizations):
        setattr(states.Inliner, stand_in.__name__, stand_in)
    states.RSTState.nested_sm = SparingStateMachine
