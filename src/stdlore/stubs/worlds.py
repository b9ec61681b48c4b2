"""Sets of (version, platform) pairs as bit masks, so that one pass over a stub serves every interpreter."""

import functools

from stdlore.versions import version_key

Worlds = int

PLATFORMS = ("linux", "darwin", "win32")
_FIRST_MINOR = 10
VERSIONS = tuple(f"3.{minor}" for minor in range(_FIRST_MINOR, _FIRST_MINOR + 10))
ALL: Worlds = (1 << len(VERSIONS) * len(PLATFORMS)) - 1


@functools.lru_cache(maxsize=256)
def since(version: str) -> Worlds:
    """This minor version and all later ones."""
    wanted = version_key(version)[:2]
    older = sum(version_key(known) < wanted for known in VERSIONS)
    return ALL >> older * len(PLATFORMS) << older * len(PLATFORMS)


def of_version(version: str) -> Worlds:
    return _BY_VERSION.get(version, 0)


def of_platform(platform: str) -> Worlds:
    return _BY_PLATFORM.get(platform, 0)


def versions(where: Worlds) -> list[str]:
    return [version for version, mask in _BY_VERSION.items() if where & mask]


def platforms(where: Worlds) -> list[str]:
    return [platform for platform, mask in _BY_PLATFORM.items() if where & mask]


_BY_VERSION = {version: (1 << len(PLATFORMS)) - 1 << row * len(PLATFORMS) for row, version in enumerate(VERSIONS)}
_BY_PLATFORM = {
    platform: sum(1 << row * len(PLATFORMS) + column for row in range(len(VERSIONS)))
    for column, platform in enumerate(PLATFORMS)
}
