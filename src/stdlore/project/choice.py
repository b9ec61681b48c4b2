"""The one rule that picks the Python version for an answer."""

from pathlib import Path
from typing import NamedTuple

from stdlore.errors import StoreError, UsageError
from stdlore.model import PYTHON
from stdlore.project.interpreter import path_interpreter
from stdlore.project.version import Detection, find_project
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.versions import LATEST, minor_version, version_key

BUILD_FIRST = "Run `stdlore build-index` once."


class Choice(NamedTuple):
    docset: Docset
    note: str | None = None


def detect(folder: Path | None) -> Detection | None:
    """The project's version, else that of python3 on PATH. No folder means that local files are out of bounds."""
    if folder is None:
        return None
    project = find_project(folder)
    if project.detection:
        return project.detection
    interpreter = path_interpreter(project.folder)
    return interpreter and Detection(interpreter.version, "python3 on PATH")


def choose_python(catalog: Catalog, version: str | None, folder: Path | None) -> Choice:
    """A requested version must be indexed. A detected one falls to the nearest that is."""
    wanted = minor_version(version) if version else None
    if wanted and wanted != LATEST:
        return Choice(_requested(catalog, wanted))
    docsets = catalog.docsets(PYTHON)
    if not docsets:
        shelved = catalog.shelf(PYTHON)
        return Choice(_requested(catalog, shelved[-1].version if shelved else ""))
    detection = None if wanted else detect(folder)
    return nearest(docsets, detection) if detection else Choice(docsets[-1])


def nearest(docsets: list[Docset], detection: Detection) -> Choice:
    """Of two that are equally near, the newer, because its notes also say what the older one lacks."""
    docset = min(reversed(docsets), key=lambda docset: abs(_ordinal(docset.version) - _ordinal(detection.version)))
    if docset.version == detection.version:
        return Choice(docset)
    missing = f"Python {detection.version} (from {detection.source}) has no usable docset"
    return Choice(docset, f"{missing}, so this is the nearest, {docset.version}.")


def _ordinal(version: str) -> int:
    major, minor = version_key(version)[:2]
    return major * 1000 + minor


def _requested(catalog: Catalog, version: str) -> Docset:
    if docset := catalog.find(PYTHON, version):
        return docset
    if indexed := ", ".join(item.version for item in catalog.shelf(PYTHON)):
        raise UsageError(
            f"Python {version} is not indexed. Indexed: {indexed}.",
            f"Ask for one of those, or run `stdlore build-index --versions {version}`.",
        )
    raise StoreError("No Python docs are indexed yet.", BUILD_FIRST)
