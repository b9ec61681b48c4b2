"""Decide whether a change that the docs record bears on one use of a name.

The wording of the change says whom it concerns: a platform, a parameter, a kind of argument, a quoted value, or code
that names something. A change that only allows more is shown when the use is seen to rely on it. Any other is shown
unless the use is seen not to be concerned.
"""

import enum
import functools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from stdlore.history.check import calls, cues, targets
from stdlore.history.check.calls import Call
from stdlore.history.check.flow import Flow
from stdlore.history.check.stdlib import Api
from stdlore.history.check.values import Instance, Value, literal
from stdlore.history.records import Event
from stdlore.text import without_links

_UNSEEN = re.compile(
    r"(?i)audit|\bspeed\b|performance|\bGIL\b|subinterpreter|is now a (?:class|generic)|thread-safe|Fixed a|"
    r"\bexposed\b|implementation\b|\bclock\b|pickleable|\b(?:Android|iOS|WASI|Solaris|\w*BSD|VxWorks|Emscripten)\b|"
    r"PythonFinalizationError|operating system thread|UnsupportedOperation|process_cpu_count|-X |^Deleting"
)
_PLATFORMS = {"Windows": "win32", "macOS": "darwin", "MacOS": "darwin"}
_WIDENING = re.compile(
    r"(?i)^add\b|\badded\b|\bsupport(?:s|ed)?\b|\baccept(?:s|ed)?\b|\b(?:can|may)(?: now| once again)? (?:also )?be\b|"
    r"\ballow(?:s|ed)?\b|\bpermitted\b|\bavailable\b|also works|now ha(?:s|ve)|\bimplements\b|[Pp]asse[ds] on|"
    r"no longer raises|\binclude[sd]\b"
)
_FORBIDDING = re.compile(
    r"(?i)removed|no longer (?:supported|accept|allow)|forbidden|not allowed|now raises? an? |rejected|must be"
)
_ALLOW_LIST = re.compile(r"(?:must be one of|limited to)[^:]*:(.*)")
_DEFAULT = re.compile(r"(?i)\bdefaults?\b")
_EMPHASIS = re.compile(r"\*(\w+)\*|`(\w+)(?:=[^`]*)?`")
_QUOTED = re.compile(r"""`(?:\w+=)?['"]([^`'"]+)['"]`""")
_CODE = re.compile(r"`(?:[\w.]+\.)?([A-Za-z_]\w+)(?:\(\))?`")
_COMMON = re.compile(r"None|True|False|\w*(?:Error|Warning|Exception)")
_CLASS_CUES = [(re.compile(phrase), test) for phrase, test in cues.CLASS_CUES.items()]
_VALUE_CUES = [(re.compile(phrase), test) for phrase, test in cues.VALUE_CUES.items()]


class Bearing(enum.Enum):
    NONE = enum.auto()
    RELEVANT = enum.auto()
    FATAL = enum.auto()
    """The use is one that the change forbids."""


class Use(NamedTuple):
    api: Api
    call: Call | None
    """None for a variable or a property."""
    flow: Flow
    words: Callable[[], frozenset[str]]
    """Every word of the source."""


class _Wording(NamedTuple):
    text: str
    is_unseen: bool
    platforms: tuple[str, ...]
    is_widening: bool
    is_forbidding: bool
    marked: tuple[str, ...]
    code: frozenset[str]
    quoted: tuple[str, ...]
    tests: tuple[cues.Test, ...]


def weigh(event: Event, use: Use) -> Bearing:
    wording = _read(event.text)
    if wording.is_unseen or not _reaches(wording, use.flow):
        return Bearing.NONE
    arguments = calls.bind(use.call, use.api.overloads) if use.call else {}
    known = {name for overload in use.api.overloads for name, *_ in overload.arguments} | {*event.gained, *event.lost}
    named = [name for name in wording.marked if name in known]
    if named and set(named) <= {*event.gained, *event.lost}:
        return Bearing.NONE  # A keyword that a version lacks is an error, and reported as one.
    if named and not _passes(named, arguments, wording, use):
        return Bearing.NONE
    concerned = [arguments[name] for name in named if name in arguments] or list(arguments.values())
    is_seen = _seen_in_arguments(wording, concerned, use)
    if is_seen is None:
        is_seen = _by_default(wording, event, named, use)
    elif is_seen and wording.is_forbidding and event.kind == "changed":
        return Bearing.FATAL
    return Bearing.RELEVANT if is_seen else Bearing.NONE


@functools.lru_cache(maxsize=4096)
def _read(markdown: str) -> _Wording:
    text = " ".join(without_links(markdown).partition("```")[0].split())
    opening = re.split(r"(?<=\.) (?=[A-Z`*])", text)[0]
    is_forbidding = bool(_FORBIDDING.search(text))
    return _Wording(
        text,
        is_unseen=not text or bool(_UNSEEN.search(opening)),
        platforms=tuple(platform for name, platform in _PLATFORMS.items() if name in opening),
        is_widening=bool(_WIDENING.search(opening)) and not is_forbidding and not opening.startswith("Previously"),
        is_forbidding=is_forbidding,
        marked=tuple(first or second for first, second in _EMPHASIS.findall(text)),
        code=frozenset(name for name in _CODE.findall(opening) if not _COMMON.fullmatch(name)),
        quoted=tuple(_QUOTED.findall(opening)),
        tests=tuple(test for phrase, test in _CLASS_CUES + _VALUE_CUES if phrase.search(text)),
    )


def _reaches(wording: _Wording, flow: Flow) -> bool:
    """A change on one platform matters to code that is written for it. One about having no loop, outside a loop."""
    if re.search(r"no (?:current|running|set) event loop", wording.text) and flow.is_async:
        return False
    return not wording.platforms or not flow.live & ~targets.of_platforms(wording.platforms)


def _passes(named: list[str], arguments: dict[str, Value], wording: _Wording, use: Use) -> bool:
    """Whether the call passes a parameter in the way that the change is about."""
    keywords = use.call.keywords if use.call else {}
    if re.search(r"[Pp]ositional (?:use|arg)|[Pp]assing .* positional(?!-only)|keyword-only param", wording.text):
        return any(name in arguments and name not in keywords for name in named)
    if re.search(r"as (?:a )?keyword", wording.text):
        return any(name in keywords for name in named)
    if _is_about_default(wording):
        return not any(name in arguments for name in named)
    return any(name in arguments for name in named)


def _is_about_default(wording: _Wording) -> bool:
    return bool(_DEFAULT.search(wording.text.partition(". ")[0])) and not wording.is_widening


def _seen_in_arguments(wording: _Wording, arguments: list[Value], use: Use) -> bool | None:
    if allowed := _ALLOW_LIST.search(wording.text):
        return _any(_is_outside(argument, allowed[1]) for argument in arguments) or False
    if wording.tests:
        return _any(test(argument) for test in wording.tests for argument in arguments)
    if wording.quoted and use.call and not _is_about_default(wording):
        return any(_has_option(argument, wording.quoted) for argument in _options(wording, use) or arguments)
    return None


def _options(wording: _Wording, use: Use) -> list[Value]:
    """The docs write "the 'U' mode", without marking the parameter."""
    bound = calls.bind(use.call, use.api.overloads) if use.call else {}
    names = {name for overload in use.api.overloads for name, *_ in overload.arguments}
    return [bound.get(name) for name in names if re.search(rf"\b{name}s?\b", wording.text)]


def _has_option(argument: Value, options: Iterable[str]) -> bool:
    """A single letter may be one flag among several."""
    text = literal(argument)
    return isinstance(text, str) and any(
        text == option or (len(option) == 1 and len(text) < 5 and option in text) for option in options
    )


def _is_outside(argument: Value, allowed: str) -> bool:
    if not isinstance(argument, Instance) or not argument.is_exact or literal(argument) is None:
        return False
    names = {name.rpartition(".")[2] for name in argument.cls.ancestors}
    return names.isdisjoint(re.findall(r"\w+", allowed))


def _any(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False


def _by_default(wording: _Wording, event: Event, named: list[str], use: Use) -> bool:
    """With nothing to go by in the arguments."""
    if wording.is_widening and event.kind == "changed":
        return False
    if named and _is_about_default(wording):
        return True
    if wording.tests:
        return (wording.is_forbidding or wording.text.startswith("Previously")) and not _is_everyday(use.api)
    topics = wording.code - {*named, *use.api.name.split(".")}
    if topics and not _is_about_default(wording):
        return not topics.isdisjoint(use.words()) and not _is_everyday(use.api)
    return not _is_everyday(use.api)


def _is_everyday(api: Api) -> bool:
    return api.qualified.startswith("builtins.")
