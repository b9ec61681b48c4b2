"""What is indexed, and in what state."""

from datetime import UTC, datetime
from pathlib import Path

from stdlore import __version__
from stdlore.errors import StoreError
from stdlore.model import PYTHON
from stdlore.net import counters
from stdlore.project.choice import BUILD_FIRST, choose_python, detect, nearest
from stdlore.project.version import find_project
from stdlore.results.docsets import DetectedVersion, Docsets, DocsetState, Status, Version, Versions
from stdlore.sites import jobs
from stdlore.store.cache import ResultCache
from stdlore.store.catalog import Catalog, Shelved

_EMPTY = f"No Python docs are indexed. {BUILD_FIRST}"


def list_versions(catalog: Catalog, folder: Path | None) -> Versions:
    docsets = catalog.docsets(PYTHON)
    default = choose_python(catalog, None, folder).docset.version if docsets else None
    versions = [
        Version(
            version=docset.version,
            label=docset.label,
            is_default=docset.version == default,
            built_at=docset.built_at,
            release=docset.provenance.release,
        )
        for docset in docsets
    ]
    problems = " ".join(state.problem for state in _states(catalog, PYTHON) if state.problem)
    return Versions(versions=versions, note=problems or (None if versions else _EMPTY))


def detect_python_version(catalog: Catalog, folder: Path | None) -> DetectedVersion:
    detection, docsets = detect(folder), catalog.docsets(PYTHON)
    docset, note = nearest(docsets, detection) if docsets and detection else (docsets[-1] if docsets else None, None)
    return DetectedVersion(
        detected_version=detection and detection.version,
        source=detection.source if detection else "none",
        matched_index_version=docset and docset.version,
        is_default=bool(docset and detection and docset.version == detection.version),
        requires_python=folder and find_project(folder).requires_python,
        note=note if docsets else _EMPTY,
    )


def list_docsets(catalog: Catalog) -> Docsets:
    return Docsets(docsets=_states(catalog), note=None if catalog.shelf(PYTHON) else _EMPTY)


def status(catalog: Catalog, cache: ResultCache) -> Status:
    listed = list_docsets(catalog)
    degraded = any(state.state == "unusable" for state in listed.docsets)
    return Status(
        version=__version__,
        overall="degraded" if degraded else "ok" if listed.docsets else "empty",
        docsets=listed.docsets,
        crawls=jobs.noteworthy() or None,
        cache=dict(cache.counters),
        network=counters.snapshot(),
        note=listed.note,
    )


def _states(catalog: Catalog, source: str | None = None) -> list[DocsetState]:
    return [state for item in catalog.shelf(source) if (state := _state(catalog, item))]


def _state(catalog: Catalog, item: Shelved) -> DocsetState | None:
    try:
        docset = catalog.find(item.source, item.version)
    except StoreError as error:
        return DocsetState(source=item.source, version=item.version, state="unusable", problem=str(error))
    if docset is None:
        return None
    return DocsetState(
        source=docset.source,
        version=docset.version,
        state="unusable" if docset.damage else "partial" if docset.provenance.partial else "ready",
        release=docset.provenance.release or None,
        origin=docset.provenance.origin,
        pages=docset.page_count,
        symbols=docset.symbol_count,
        bytes=docset.size,
        built_at=docset.built_at,
        age_days=max(0, (datetime.now(UTC) - datetime.fromisoformat(docset.built_at)).days),
        problem=docset.damage,
    )
