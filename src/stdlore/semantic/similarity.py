"""How near each entry of a docset is to a query."""

import functools
import threading
from typing import NamedTuple

import numpy as np

from stdlore.errors import StoreError
from stdlore.semantic.choice import Model
from stdlore.semantic.encoders import encoder_for
from stdlore.semantic.table import Table, load_table, unit_length
from stdlore.store.docset import Docset
from stdlore.store.vectors import VectorStore

QUERY_CHARS = 600
EXACT = 500
"""So many of the nearest texts of each kind get their exact cosine. The rest keep the sketch's estimate."""
LEAST_COVERAGE = 0.8
"""Below this share of texts with a vector, similarity would mostly tell which entries have one."""


class Similarities(NamedTuple):
    """Cosines by entry id, 0 where an entry has no vector."""

    text: np.ndarray
    """The best over the entry's own passages."""
    phrasing: np.ndarray
    """The best over its everyday phrasings."""
    note: str | None


class _Slot:
    """A docset's table, which threads load one at a time."""

    def __init__(self, _: Docset) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[str, Table] | None = None

    def table(self, docset: Docset, store: VectorStore, state: str) -> Table:
        with self._lock:
            if self._loaded is None or self._loaded[0] != state:
                self._loaded = state, load_table(docset, store)
            return self._loaded[1]


def compare(docset: Docset, query: str, model: Model, state: str) -> Similarities:
    vector = _embedded(model, query[:QUERY_CHARS])
    store = VectorStore(model.id)
    table = docset.memo(_Slot).table(docset, store, state)
    if table.vectors.shape[1] != len(vector):
        raise store.damaged("the model now gives vectors of another length")
    note = _gap(docset, table)
    # einsum, unlike @, starts no BLAS threads, which would spin and take as much processor time again.
    rough = np.einsum("ji,j->i", table.sketch, np.vecdot(table.basis, vector))
    own, phrasings = (_best(table, rows, rough, vector) for rows in (slice(table.split), slice(table.split, None)))
    return Similarities(own, phrasings, note)


@functools.lru_cache(maxsize=64)
def _embedded(model: Model, query: str) -> np.ndarray:
    return encoder_for(model, patient=False).encode([query])[0]


def _best(table: Table, rows: slice, rough: np.ndarray, vector: np.ndarray) -> np.ndarray:
    cosines = rough[rows]
    nearest = cosines.argpartition(-EXACT)[-EXACT:] if len(cosines) > EXACT else slice(None)
    cosines[nearest] = np.vecdot(unit_length(table.vectors[rows][nearest]), vector)
    best = np.zeros(table.size, np.float32)
    np.maximum.at(best, table.entries[rows], cosines)
    return best


def _gap(docset: Docset, table: Table) -> str | None:
    share = table.missing / (table.missing + len(table.entries))
    gap = f"{share:.0%} of the texts of {docset.label} are newer than its vectors."
    if share > 1 - LEAST_COVERAGE:
        raise StoreError(gap, "Run `stdlore embed`.")
    return f"{gap} Run `stdlore embed`." if share >= 0.01 else None
