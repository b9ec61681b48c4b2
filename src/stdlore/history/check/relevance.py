"""Decide whether a change that the docs record bears on one use of a name.

Its wording says whom it concerns: a platform, a parameter, a kind of argument, a quoted value, or code that names
something. A deprecation, or a change that only allows more, counts when the use is seen to be concerned. Any other
change counts unless the use is seen not to be, or it was too slight for a version note and is told only in What's New.
"""

import enum
import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from stdlore.history.check import calls, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.flow import Flow
from stdlore.history.check.gist import Gist, read
from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import Instance, Value, literal
from stdlore.history.records import Event

_SHORT_FLAGS = 4


class Bearing(enum.Enum):
    NONE = enum.auto()
    RELEVANT = enum.auto()
    FATAL = enum.auto()
    """The use is one that the change forbids."""


class Vocabulary:
    """What a source talks about."""

    def __init__(self, source: str) -> None:
        self._source = source

    @functools.cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self._source))

    @functools.cached_property
    def handled(self) -> set[str]:
        """The exceptions."""
        return set(re.findall(r"\w+", " ".join(re.findall(r"except\b[^:]{0,200}", self._source))))


class Use(NamedTuple):
    api: Api
    call: Call | None
    """None for a variable or a property."""
    flow: Flow
    vocabulary: Vocabulary


def weigh(event: Event, use: Use) -> Bearing:
    gist = read(event.text)
    if gist.is_unseen or (gist.platforms and use.flow.live & ~targets.of_platforms(gist.platforms)):
        return Bearing.NONE
    arguments = calls.bind(use.call, use.api.overloads) if use.call else {}
    if gist.is_about_loop:
        return Bearing.NONE if use.flow.is_async or arguments or "loop" in gist.marked else Bearing.RELEVANT
    named = [name for name in gist.marked if name in use.api.parameters]
    # A keyword that a version lacks is an error, and is reported as one.
    if (
        (event.lost and named)
        or (event.gained and gist.is_widening)
        or (named and not _passes(named, arguments, gist, use))
    ):
        return Bearing.NONE
    concerned = [arguments[name] for name in named if name in arguments] or list(arguments.values())
    is_seen = _seen_in_arguments(gist, concerned, arguments, use)
    if is_seen and gist.is_forbidding and event.kind == "changed":
        return Bearing.FATAL
    if is_seen is None and event.evidence.slug.startswith("whatsnew/"):
        is_seen = bool(named) and gist.manner != "omitted"
    elif is_seen is None:
        is_seen = _change_may_matter(gist, named, use) if event.kind == "changed" else _is_optional(named, gist, use)
    return Bearing.RELEVANT if is_seen else Bearing.NONE


def _passes(named: list[str], arguments: dict[str, Value], gist: Gist, use: Use) -> bool:
    """Whether the call passes a parameter in the way that the change is about."""
    keywords = use.call.keywords if use.call else {}
    match gist.manner:
        case "positional":
            return any(name in arguments and name not in keywords for name in named)
        case "keyword":
            return any(name in keywords for name in named)
        case "omitted":
            return not any(name in arguments for name in named)
    return any(name in arguments for name in named)


def _seen_in_arguments(gist: Gist, concerned: list[Value], arguments: dict[str, Value], use: Use) -> bool | None:
    if gist.allowed:
        return any(_is_outside(argument, gist.allowed) for argument in concerned)
    if gist.tests:
        answers = {test(argument) for test in gist.tests for argument in concerned}
        return True if True in answers else None if None in answers else False
    if gist.quoted and use.call and gist.manner != "omitted":
        # The docs write "the 'U' mode", without marking the parameter.
        spoken = [arguments.get(name) for name in use.api.parameters if re.search(rf"\b{name}s?\b", gist.text)]
        return any(_has_option(argument, gist.quoted) for argument in spoken or concerned)
    return None


def _has_option(argument: Value, options: Iterable[str]) -> bool:
    """A single letter may be one flag among several."""
    text = literal(argument)
    return isinstance(text, str) and not {text, *(text if len(text) <= _SHORT_FLAGS else "")}.isdisjoint(options)


def _is_outside(argument: Value, allowed: frozenset[str]) -> bool:
    if not isinstance(argument, Instance) or not argument.is_exact or literal(argument) is None:
        return False
    return allowed.isdisjoint(name.rpartition(".")[2] for name in argument.cls.ancestors)


def _is_optional(named: list[str], gist: Gist, use: Use) -> bool:
    """Passing a parameter that every call must pass shows nothing."""
    if gist.tests or gist.is_conditional:
        return False
    optional = {name for overload in use.api.overloads for name, _, default in overload.arguments if default}
    return bool(named) and (bool(gist.manner) or not optional.isdisjoint(named))


def _change_may_matter(gist: Gist, named: list[str], use: Use) -> bool:
    """With nothing to go by in the arguments."""
    if gist.is_widening:
        return False
    is_everyday = use.api.qualified.startswith(("builtins.", "sys.") if use.call else ("builtins.", "sys.", "typing."))
    if gist.tests:
        return (gist.is_forbidding or gist.text.startswith("Previously")) and not is_everyday
    if gist.manner == "omitted":
        return bool(named) or not is_everyday
    topics = gist.code - {*named, *use.api.name.split(".")}
    is_handled = not gist.swapped or not gist.swapped.isdisjoint(use.vocabulary.handled)
    return not is_everyday and is_handled and (not topics or topics <= use.vocabulary.words)
