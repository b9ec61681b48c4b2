"""Sets of interpreters as bit masks: each world of the stubs twice, at its last patch release and at its first."""

from collections.abc import Iterable
from typing import NamedTuple

from stdlore.stubs import worlds
from stdlore.stubs.worlds import Worlds
from stdlore.versions import version_key

Targets = int

_SHIFT = worlds.ALL.bit_length()
_LAST_PATCH = 99
LAST_PATCHES: Targets = worlds.ALL
FIRST_PATCHES: Targets = worlds.ALL << _SHIFT
ALL: Targets = LAST_PATCHES | FIRST_PATCHES


class Interpreter(NamedTuple):
    bit: Targets
    release: tuple[int, ...]
    platform: str


INTERPRETERS = [
    Interpreter((worlds.of_version(version) & worlds.of_platform(name)) << shift, (*version_key(version), patch), name)
    for shift, patch in ((0, _LAST_PATCH), (_SHIFT, 0))
    for version in worlds.VERSIONS
    for name in worlds.PLATFORMS
]
_RELEASES = [worlds.of_version(version) << shift for shift in (0, _SHIFT) for version in worlds.VERSIONS]


def spread(where: Worlds) -> Targets:
    return where | where << _SHIFT


def fold(targets: Targets) -> Worlds:
    return (targets | targets >> _SHIFT) & worlds.ALL


def since(version: str) -> Targets:
    """This minor version and all later ones."""
    return spread(worlds.since(version))


def before(version: str) -> Targets:
    return ALL & ~since(version)


def of_versions(versions: Iterable[str]) -> Targets:
    return spread(sum(map(worlds.of_version, set(versions))))


def versions(targets: Targets) -> list[str]:
    return worlds.versions(fold(targets))


def of_platforms(names: Iterable[str]) -> Targets:
    return spread(sum(map(worlds.of_platform, set(names))))


def platforms(targets: Targets) -> list[str]:
    return worlds.platforms(fold(targets))


def lacking(present: Targets, wanted: Targets) -> Targets:
    """The wanted releases in which no wanted platform has a thing. A gap on some platforms is no matter of version."""
    if not wanted & ~present:
        return 0
    return sum(release & wanted for release in _RELEASES if not release & wanted & present)
