"""Check one source, and turn what the walk observed into findings."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from stdlore.history.check import syntax, targets
from stdlore.history.check.definitions import ModuleWalker
from stdlore.history.check.flow import Advice, Flow, Observation, Severity
from stdlore.history.check.lines import Lines
from stdlore.history.check.parsing import TOO_DEEP, Parsed, UnreadableError, parse
from stdlore.history.check.span import Span
from stdlore.history.check.stdlib import Stdlib
from stdlore.history.check.targets import Targets
from stdlore.history.records import minor_of
from stdlore.versions import version_key

_SETUPTOOLS = re.compile(r"(?:import|from) setuptools\b")


class Found(NamedTuple):
    line: int
    column: int
    severity: Severity
    affected: Targets
    """For an error, these may lie outside the range: they still limit where the code can run."""
    advice: Advice
    needs: str = ""


def asked_targets(span: Span) -> Targets:
    return targets.of_versions(span.versions)


def analyse(stdlib: Stdlib, span: Span, source: str, local_modules: frozenset[str] = frozenset()) -> list[Found]:
    parsed = parse(source)
    flow = Flow(targets.of_versions(stdlib.versions), asked_targets(span))
    if "setuptools" in local_modules or ("setuptools" in source and _SETUPTOOLS.search(source)):
        local_modules |= {"distutils"}  # It brings its own copy.
    walker = ModuleWalker(stdlib, flow, parsed.lines, local_modules)
    try:
        walker.walk(parsed.tree)
    except RecursionError:
        raise UnreadableError(TOO_DEEP) from None
    kept = (seen for seen in flow.observations if seen.attribute not in walker.stored_attributes)
    found = [_locate(seen, parsed.lines, span) for seen in kept if not _is_ignored(seen, parsed.lines)]
    found += _too_new(parsed, walker)
    return sorted({each for each in found if each.affected})


def unreadable(error: UnreadableError) -> Found:
    return Found(error.line, error.column, "error", targets.ALL, Advice("source", f"Not checked: {error.reason}."))


def _locate(seen: Observation, lines: Lines, span: Span) -> Found:
    """An attribute is placed at its own name, which in a long chain of calls is far from the start."""
    node = seen.node
    line, column = _place(lines, node.lineno, node.col_offset)
    if isinstance(node, ast.Attribute) and node.end_lineno and node.end_col_offset:
        line, end = _place(lines, node.end_lineno, node.end_col_offset)
        column = max(end - len(node.attr), 1)
    return Found(line, column, seen.severity, seen.affected & ~_above_floor(seen, span), seen.advice, seen.needs)


def _above_floor(seen: Observation, span: Span) -> Targets:
    """A range that starts at 3.11.4 does not hold the releases that lack what 3.11.4 brought."""
    version = minor_of(span.floor)
    release = re.search(rf"{re.escape(version)}\.\d+", seen.advice.message) if span.floor and seen.needs else None
    return targets.of_versions([version]) if release and version_key(release[0]) <= version_key(span.floor) else 0


def _place(lines: Lines, line: int, offset: int) -> tuple[int, int]:
    return line, lines.column(line, offset) + 1


def _is_ignored(seen: Observation, lines: Lines) -> bool:
    numbers = {seen.statement_line, seen.node.lineno, seen.node.end_lineno if isinstance(seen.node, ast.expr) else 0}
    return not lines.ignored.isdisjoint(numbers)


def _too_new(parsed: Parsed, walker: ModuleWalker) -> Iterator[Found]:
    """No guard protects syntax: the whole file is refused."""
    native = [(key, *_place(parsed.lines, node.lineno, node.col_offset)) for key, node in walker.features]
    for key, line, column in parsed.lowered + native:
        name, version, cure, slug, anchor = syntax.FEATURES[key]
        if line not in parsed.lines.ignored:
            advice = Advice(key, f"{name} needs {version}; before, it is a syntax error.", cure, slug, anchor)
            yield Found(line, column, "error", targets.before(version), advice, version)
