"""Installed packages as docsets in the cache, for search and comparison. Each installation has its own catalog."""

import contextlib
import functools
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from stdlore import settings
from stdlore.errors import SourceError, StdloreError, StoreError
from stdlore.model import Provenance, Snapshot
from stdlore.packages.installed import Package, remembered
from stdlore.packages.static.shelf import PROGRAM
from stdlore.project import distributions
from stdlore.project.environment import Environment
from stdlore.project.files import stamp_of
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.versions import version_key

KEPT_INSTALLATIONS = 8
"""For each package. The cache drops those that were first used longest ago."""

_SMALL_BYTES = 60_000
_CLAIM = "installation.json"
_catalog = functools.lru_cache(maxsize=32)(Catalog)


def prepare(package: Package) -> None:
    """On an installation's first use, index a small package at once, and any other in a process of its own."""
    folder = _folder(package)
    with contextlib.suppress(OSError, StdloreError):
        if not _claim(package):
            return
        if _is_small(package):
            docset_of(package)
        else:
            from stdlore.packages.background import index_in_background

            index_in_background(folder)


def ready_docset(package: Package) -> Docset | None:
    """The docset, if there is a sound one of the files as they are now."""
    return _current(_folder(package), package)


def docset_of(package: Package) -> Docset:
    """Builds it, or waits for the process that is doing so. Without a usable cache it lasts as long as this process."""
    if docset := ready_docset(package):
        return docset
    try:
        _claim(package)
        return _build(_folder(package), package)
    except (OSError, StoreError):
        return _build(_spare_folder(package), package)


def editions(package: Package) -> list[Docset]:
    """The installed version with the others that were used on this machine, oldest first."""
    found = {}
    for folder in _installations(package):
        with contextlib.suppress(StdloreError):
            finish(folder)
        found |= {docset.version: docset for docset in _catalog(folder).docsets() if _is_release(docset)}
    found[package.distribution.version] = docset_of(package)
    return [found[version] for version in sorted(found, key=version_key)]


def finish(folder: Path) -> None:
    """Build the docset that a first use asked for, if that installation is still there."""
    try:
        prefix, python, module = json.loads((folder / _CLAIM).read_bytes())
        environment = Environment(Path(prefix), str(python))
    except (OSError, ValueError, TypeError):
        return
    finder = environment.finder()
    if not _catalog(folder).docsets() and finder.find(str(module)):
        package = Package(environment, distributions.owner(finder, module))
        if _folder(package).name == folder.name:
            with contextlib.suppress(OSError):
                _build(folder, package)


def _build(folder: Path, package: Package) -> Docset:
    from filelock import FileLock

    from stdlore import indexing

    with FileLock(folder / "build.lock"):
        if docset := _current(folder, package):
            return docset
        fingerprint = _fingerprint(package)
        try:
            docset = indexing.publish(_snapshot(package, fingerprint), _catalog(folder))
        except RecursionError:
            raise SourceError(f"{package.label} has too long a chain of imports or base classes to index.") from None
    if not package.distribution.is_editable and _fingerprint(package) != fingerprint:
        _catalog(folder).remove(docset.source)
        raise SourceError(f"{package.label} was replaced while it was being read.", "Ask again.")
    return docset


def _snapshot(package: Package, fingerprint: str) -> Snapshot:
    from stdlore.packages.static.resolver import Resolver
    from stdlore.packages.static.survey import Survey

    environment, distribution = package
    survey = Survey(Resolver(environment.finder(), environment.version), distribution)
    if not survey.slugs():
        raise SourceError(f"The installed {package.label} has no Python modules to read.")
    details = {"fingerprint": fingerprint, "editable": "yes" if distribution.is_editable else ""}
    name, version = distribution.name, distribution.version
    provenance = Provenance(name, version, version, "installed", str(environment.prefix), details=details)
    return Snapshot(provenance, survey.slugs(), survey.pages())


def _current(folder: Path, package: Package) -> Docset | None:
    sound = (docset for docset in _catalog(folder).docsets() if not docset.damage)
    return next(
        (docset for docset in sound if docset.provenance.details.get("fingerprint") == _fingerprint(package)), None
    )


def _is_release(docset: Docset) -> bool:
    """Another project's working copy does not speak for the version number that it carries."""
    return not docset.damage and not docset.provenance.details.get("editable")


def _fingerprint(package: Package) -> str:
    """An installer rewrites the record whenever it changes the files. An editable install's are looked at."""
    info, is_editable = package.distribution.info, package.distribution.is_editable
    files = _code_files(package) if is_editable or info is None else [info / "RECORD"]
    return _digest(PROGRAM, package.environment.version, sorted((str(file), stamp_of(file)) for file in files))


def _code_files(package: Package) -> Iterator[Path]:
    names = package.distribution.modules
    modules = remembered(package.environment, names, lambda finder: [*filter(None, map(finder.find, names))])
    for module in modules:
        yield from filter(None, [module.file, module.stub])
        for folder, inner, files in (step for top in module.folders for step in os.walk(top)):
            inner[:] = [name for name in inner if name.isidentifier() and name not in {"__pycache__", "node_modules"}]
            yield from (Path(folder, file) for file in files if file.endswith((".py", ".pyi")))


def _is_small(package: Package) -> bool:
    size = 0
    for _, _, file_size in filter(None, map(stamp_of, _code_files(package))):
        if (size := size + file_size) > _SMALL_BYTES:
            return False
    return True


def _claim(package: Package) -> bool:
    """Record an installation. False if it was known."""
    folder, (environment, distribution) = _folder(package), package
    if (folder / _CLAIM).exists():
        return False
    for old in _installations(package)[: 1 - KEPT_INSTALLATIONS]:
        shutil.rmtree(old, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    claim = [str(environment.prefix), environment.version, next(iter(distribution.modules), "")]
    (folder / _CLAIM).write_text(json.dumps(claim), encoding="utf-8")
    return True


def _installations(package: Package) -> list[Path]:
    """The catalogs of this package, the one that was first used longest ago first."""
    claims = _folder(package).parent.glob(f"*/{_CLAIM}")
    return [claim.parent for claim in sorted(claims, key=lambda claim: stamp_of(claim) or (0, 0, 0))]


def _folder(package: Package) -> Path:
    environment, distribution = package
    identity = _digest(str(environment.prefix), str(distribution.info), distribution.version)
    return settings.cache_dir().absolute() / "packages" / distribution.name / identity


def _spare_folder(package: Package) -> Path:
    return Path(_temporary().name, _folder(package).name + package.distribution.name)


@functools.cache
def _temporary() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="stdlore-", ignore_cleanup_errors=True)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
