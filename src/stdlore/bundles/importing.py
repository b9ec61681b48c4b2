"""Importing a bundle: check all of it, build each docset aside from its pages, and only then publish."""

import contextlib
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from stdlore import indexing
from stdlore.bundles.admission import Verdict, judge
from stdlore.bundles.format import About
from stdlore.bundles.reader import Part, read_parts
from stdlore.errors import SourceError, StoreError
from stdlore.model import Provenance, Snapshot, Watch
from stdlore.results.bundles import Carried, Import
from stdlore.scratch import scratch_folder
from stdlore.sources.capacity import cores
from stdlore.store.catalog import Catalog, check_source_name

ORIGIN = "import"


class _Arrival(NamedTuple):
    about: About
    slugs: frozenset[str]
    verdict: Verdict


def import_bundle(catalog: Catalog, file: Path, force: bool, watch: Watch) -> Import:
    file = file.expanduser()
    arrivals = _survey(catalog, file, force)
    if any(arrival.verdict.state == "imported" for arrival in arrivals):
        try:
            with scratch_folder(catalog.folder) as scratch:
                for about, built in _build_all(file, arrivals, scratch, watch):
                    catalog.publish(built, about.source, about.version)
        except OSError as error:
            raise StoreError(f"{catalog.folder} cannot be written to: {error.strerror}.") from error
    ok = all(arrival.verdict.state != "refused" for arrival in arrivals)
    return Import(docsets=list(map(_carried, arrivals)), ok=ok)


def _survey(catalog: Catalog, file: Path, force: bool) -> list[_Arrival]:
    found = [(part.about, frozenset(page.slug for page in part.pages)) for part in read_parts(file)]
    names = {(check_source_name(about.source), about.version.lower()) for about, _ in found}
    if len(names) < len(found) or any(len(slugs) < about.pages for about, slugs in found):
        raise SourceError(f"{file} holds a docset or a page twice.", "Nothing was imported.")
    return [_Arrival(about, slugs, judge(catalog, about, force)) for about, slugs in found]


def _build_all(file: Path, arrivals: list[_Arrival], scratch: Path, watch: Watch) -> list[tuple[About, Path]]:
    wanted = {arrival.about: arrival.slugs for arrival in arrivals if arrival.verdict.state == "imported"}
    staging = Catalog(scratch)
    with contextlib.closing(read_parts(file)) as parts:
        return [
            (part.about, _build(part, wanted[part.about], staging, watch)) for part in parts if part.about in wanted
        ]


def _build(part: Part, slugs: frozenset[str], staging: Catalog, watch: Watch) -> Path:
    about, done = part.about, iter(range(1, part.about.pages + 1))
    # With no location and no details, a later `refresh` has nothing that it could be led to read.
    provenance = Provenance(
        about.source, about.version, about.release, ORIGIN, "", about.base_url, about.licence, about.partial
    )
    docset = indexing.publish(
        Snapshot(provenance, slugs, part.pages, part.listings),
        staging,
        workers=min(cores(), 4),
        on_page=lambda _: watch(f"Indexing {about.label}", next(done), about.pages),
        built_at=min(about.built_at, datetime.now(UTC)).isoformat(timespec="seconds"),
    )
    docset.close()  # Windows cannot move an open file.
    return docset.path


def _carried(arrival: _Arrival) -> Carried:
    about, (state, note) = arrival.about, arrival.verdict
    fields = {"release": about.release, "pages": about.pages, "licence": about.licence or None}
    return Carried(label=about.label, state=state, note=note, **fields)
