"""The versions that a check is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stdlore.errors import UsageError
from stdlore.stubs import typeshed
from stdlore.versions import DEFAULT_VERSIONS, LATEST, minor_version, version_key

_RANGE = re.compile(r"(.*?\d)\s*(?:-|–|\.\.+|to|,)\s*((?:py\w*\s*)?\d.*|latest)")
_PATCH = re.compile(r"3\.\d{1,3}\.\d{1,3}")
_MINORS = [f"3.{minor}" for minor in range(40)]
_LONGEST = 200


class Span(NamedTuple):
    versions: tuple[str, ...]
    floor: str = ""
    """The first patch release that counts, if the user named one."""
    note: str = ""


def choose_span(python: str | None, requires_python: str | None, built: Sequence[str]) -> Span:
    """What the user asked for, else what the project supports, clipped to the versions that the stubs cover."""
    covered = typeshed().versions
    newest = max([DEFAULT_VERSIONS[-1], *(version for version in built if version in covered)], key=version_key)
    if written := (python or "").strip().lower():
        return _clip(_asked(written, newest), covered, written)
    if requires_python:
        supported = _allowed(requires_python, newest)
        span = _clip(supported, covered, f"requires-python {requires_python}")
        return span._replace(note=span.note or f"The range is the project's requires-python, {requires_python}.")
    return Span(tuple(version for version in DEFAULT_VERSIONS if version in covered))


def describe(versions: Sequence[str]) -> str:
    """Word ordered minor versions as `3.10`, `3.10-3.12` or `3.10, 3.13-3.14`."""
    runs: list[list[str]] = []
    for version in versions:
        if runs and version_key(version)[-1] == version_key(runs[-1][-1])[-1] + 1:
            runs[-1].append(version)
        else:
            runs.append([version])
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _asked(written: str, newest: str) -> Span:
    if len(written) > _LONGEST:
        raise UsageError(f"{written[:40]!r} is not a range of Python versions.", "Write it like 3.12 or 3.10-3.14.")
    if written[0] in "<>=~!":
        return _allowed(written, newest)
    if written.endswith(("+", "-")):
        return _allowed(f">={_floor(written) or _minor(written, newest)}", newest)
    ends = match.groups() if (match := _RANGE.fullmatch(written)) else (written,)
    ordered = sorted(ends, key=lambda end: version_key(_minor(end, newest)))
    low, high = _minor(ordered[0], newest), _minor(ordered[-1], newest)
    versions = (version for version in _MINORS if version_key(low) <= version_key(version) <= version_key(high))
    return Span(tuple(versions), _floor(ordered[0]))


def _minor(written: str, newest: str) -> str:
    version = minor_version(written)
    return newest if version == LATEST else version


def _floor(written: str) -> str:
    return match[0] if (match := _PATCH.search(written)) else ""


def _allowed(specifier: str, newest: str) -> Span:
    """With no upper bound, a specifier reaches the newest version in use."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed = SpecifierSet(specifier)
    except InvalidSpecifier:
        raise UsageError(f"{specifier[:40]!r} is not a version specifier.", "Give a range like 3.10-3.14.") from None
    patches = ["0", *(release.split(".")[2] for release in _PATCH.findall(specifier)), "99"]
    releases = sorted(allowed.filter(f"{minor}.{patch}" for minor in _MINORS for patch in patches), key=version_key)
    versions = list(dict.fromkeys(release.rpartition(".")[0] for release in releases))
    current = [version for version in versions if version_key(version) <= version_key(newest)]
    return Span(tuple(current or versions[:1]), releases[0] if releases else "")


def _clip(span: Span, covered: Sequence[str], asked: str) -> Span:
    versions = tuple(version for version in span.versions if version in covered)
    if not versions:
        raise UsageError(f"There is no evidence for Python {asked[:60]}.", f"Choose from {describe(covered)}.")
    note = f"The range ({asked}) was clipped to {describe(versions)}: there is evidence for {describe(covered)} only."
    return Span(versions, span.floor, note if versions != span.versions else "")
