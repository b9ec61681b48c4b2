"""Removing an added source, with its crawl and its fetched pages."""

import contextlib

from stdlore.errors import StoreError
from stdlore.model import PYTHON, label_of
from stdlore.sites.jobs import JobFiles, Record, record_of
from stdlore.store.catalog import Catalog

_PATIENCE = 40
"""A crawl notices within a moment, unless its first request hangs."""


def remove_site(catalog: Catalog, name: str) -> list[str]:
    """The labels of what `django` or `django@5.2` removed: none for the Python manual or an unknown name."""
    source, _, version = name.strip().lower().partition("@")
    record = record_of(source)
    record = record if record and version in ("", (record.crawl.version or "").lower()) else None
    if source == PYTHON or not (record or _versions(catalog, source, version)):
        return []
    try:
        removed = _remove(catalog, JobFiles(source), version, record)
    except OSError as error:
        raise StoreError(f"{source} could not be removed: {error.strerror}.", "Check the folder's rights.") from error
    return [label_of(source, version) for version in removed] or [source]


def _remove(catalog: Catalog, files: JobFiles, version: str, record: Record | None) -> list[str]:
    if record and record.crawl.state == "running":
        files.ask_to_stop()
    with files.claimed(_PATIENCE if record else 1):
        versions = _versions(catalog, files.name, version)
        for doomed in versions:
            catalog.remove(files.name, doomed)
        if record:
            files.forget()
        locations = [docset.provenance.location for docset in catalog.docsets(files.name)]
        other = files.read()
        with contextlib.suppress(OSError):
            files.allow_to_run()
            files.keep_stores([*locations, other.plan.location] if other else locations)
    return versions


def _versions(catalog: Catalog, source: str, version: str) -> list[str]:
    return [item.version for item in catalog.shelf(source) if version in ("", item.version.lower())]
