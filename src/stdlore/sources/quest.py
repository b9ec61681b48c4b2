"""One version's way through the sources: which offer to take, and what became of it."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from stdlore.errors import SourceError, StdloreError, StoreError
from stdlore.model import PYTHON, Provenance
from stdlore.results.build import Attempt, VersionBuild
from stdlore.sources.offers import Offer, Progress, Source, Wanted, release_key
from stdlore.sources.sphinx import MISSING_EXAMPLES
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.versions import minor_version


class Orders(NamedTuple):
    force: bool
    source_named: bool


class Quest:
    def __init__(self, wanted: Wanted, sources: Sequence[Source], catalog: Catalog, orders: Orders) -> None:
        self.wanted = wanted
        self.offer: Offer | None = None
        self._sources = iter(sources)
        self._orders = orders
        self._origin = ""
        self._attempts: list[Attempt] = []
        self._held_release, self._held = _held(catalog, wanted.version)
        self._must_build = orders.force or wanted.release not in {"", self._held_release}
        self._outcome: VersionBuild | None = None

    def advance(self, progress: Progress) -> bool:
        """Find the next offer that is worth building. False when none is left, or none is needed."""
        for source in self._sources:
            self._origin = source.origin
            try:
                return self._consider(source.offer(self.wanted, progress))
            except SourceError as error:
                self.note_failure(error)
        return False

    def check(self, fetched: Provenance) -> None:
        """What a source delivers need not be what it offered."""
        if minor_version(fetched.release) != self.wanted.version or self.wanted.release not in {"", fetched.release}:
            raise SourceError(f"It delivered the docs of {fetched.release} in place of {self.wanted}.")
        self._refuse_downgrade(fetched.release)

    def note_failure(self, error: StdloreError) -> None:
        self._attempts.append(Attempt(origin=self._origin, problem=str(error)))

    def note_success(self, docset: Docset, seconds: float) -> None:
        missing = int(docset.provenance.details.get(MISSING_EXAMPLES, 0)) or None
        self._outcome = self._describe("built", docset, seconds=round(seconds, 1), missing_examples=missing)

    def outcome(self) -> VersionBuild:
        if self._outcome:
            return self._outcome
        if self._held and not (self.offer or self._must_build or self._orders.source_named):
            return self._describe("kept", self._held, note="No source could say whether there is a newer release.")
        note = f"The docs of {self._held_release} stay in use." if self._held else None
        return VersionBuild(version=self.wanted.version, state="failed", attempts=self._attempts, note=note)

    def _consider(self, offer: Offer) -> bool:
        if self._held and not self._must_build and not _supersedes(offer.release, self._held_release):
            if self.offer:  # A newer release exists, and could not be built.
                raise SourceError(f"It has only {offer.release}.")
            older = offer.release != self._held_release
            note = f"{self._origin} has only {offer.release}. {_how_to_go_back(offer.release)}" if older else None
            self._outcome = self._describe("current", self._held, note=note)
            return False
        self._refuse_downgrade(offer.release)
        self.offer = offer
        return True

    def _refuse_downgrade(self, release: str) -> None:
        asked = self.wanted.release or all(self._orders)
        if not asked and release_key(release) < release_key(self._held_release):
            raise SourceError(
                f"Its {release} is older than the indexed {self._held_release}.", _how_to_go_back(release)
            )

    def _describe(self, state: str, docset: Docset, **more: object) -> VersionBuild:
        about = docset.provenance
        counts = {"pages": docset.page_count, "symbols": docset.symbol_count, "bytes": docset.size}
        fields = {"version": about.version, "state": state, "release": about.release, "origin": about.origin}
        return VersionBuild.model_validate({**fields, **counts, "attempts": self._attempts or None, **more})


def _supersedes(offered: str, held: str) -> bool:
    """A release that ends in "+" is a working tree, which may have changed since it was built."""
    return offered.endswith("+") if offered == held else release_key(offered) > release_key(held)


def _how_to_go_back(release: str) -> str:
    return f"To go back to it, ask for it: `--versions {release}`."


def _held(catalog: Catalog, version: str) -> tuple[str, Docset | None]:
    """The indexed release, and its docset if that can answer. One of an older format has a release but cannot."""
    release = ""
    for item in catalog.shelf(PYTHON):
        if item.version == version:
            with contextlib.suppress(StoreError):
                with contextlib.closing(Docset(catalog.folder / item.file)) as docset:
                    release = docset.provenance.release
                return release, catalog.open(item)
    return release, None
