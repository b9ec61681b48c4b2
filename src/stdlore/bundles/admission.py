"""Whether an incoming docset may take its place beside, or instead of, those that are here."""

import contextlib
from datetime import datetime
from typing import Literal, NamedTuple

from stdlore.bundles.format import About
from stdlore.errors import StoreError
from stdlore.model import PYTHON, Provenance
from stdlore.sources.offers import release_key
from stdlore.store.catalog import Catalog, Shelved
from stdlore.store.docset import Docset

_FORCE = "--force imports it all the same."


class Verdict(NamedTuple):
    state: Literal["imported", "current", "kept", "refused"]
    note: str | None = None


class _Held(NamedTuple):
    provenance: Provenance
    built_at: datetime


def judge(catalog: Catalog, about: About, force: bool) -> Verdict:
    shelf = catalog.shelf(about.source)
    held = {item.version: _held(catalog, item) for item in shelf}
    same = held.get(about.version)
    if same and about.partial and not same.provenance.partial:
        return Verdict("kept", "The docset here is complete, and the bundle's is partial.")
    if force or not shelf:
        return Verdict("imported")
    if about.version in held and same is None:
        return Verdict("refused", f"The docset here is damaged, or from a newer stdlore. {_FORCE}")
    if same and (same.provenance.release, same.built_at) == (about.release, about.built_at):
        return Verdict("current")
    if about.source != PYTHON and not any(_is_related(about, other) for other in ([same] if same else held.values())):
        return Verdict("refused", f"Nothing shows that the {about.source} here is the same source. {_FORCE}")
    return _by_age(about, same) if same else Verdict("imported")


def _by_age(about: About, held: _Held) -> Verdict:
    release = held.provenance.release
    if about.source == PYTHON and not about.release == release == f"{release.rstrip('+')}+":
        if about.release == release:
            return Verdict("current")
        if release_key(about.release) < release_key(release):
            return Verdict("kept", f"The {release} here is newer. {_FORCE}")
    elif about.built_at < held.built_at and about.partial == held.provenance.partial:
        return Verdict("kept", f"The docset here was built later. {_FORCE}")
    return Verdict("imported")


def _is_related(about: About, held: _Held | None) -> bool:
    """The same address, or for another version the same host, since versions have folders of their own."""
    if held is None or not about.base_url:
        return False
    parts = 3 if held.provenance.version != about.version else None
    return held.provenance.base_url.split("/")[2:parts] == about.base_url.split("/")[2:parts]


def _held(catalog: Catalog, item: Shelved) -> _Held | None:
    """Opened directly, so that one of an older format still tells its release."""
    try:
        with contextlib.closing(Docset(catalog.folder / item.file)) as docset:
            return _Held(docset.provenance, datetime.fromisoformat(docset.built_at))
    except StoreError:
        return None
