"""A docset's vectors as one matrix, gathered from the store once and then kept in the cache folder."""

import contextlib
import io
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stdlore import __version__, settings
from stdlore.semantic.texts import texts_of
from stdlore.store.docset import Docset
from stdlore.store.vectors import VectorStore, key_of

SKETCH_DIMENSIONS = 96


class Table(NamedTuple):
    """Rows before `split` are the entries' own texts, and the rest are phrasings."""

    vectors: np.ndarray
    basis: np.ndarray
    """The directions in which the vectors vary most."""
    sketch: np.ndarray
    """Each vector along those directions, one column for each. Scanning it reads a quarter as much memory."""
    entries: np.ndarray
    split: int
    missing: int
    size: int
    """One more than the highest entry id."""


def quantised(vectors: np.ndarray) -> np.ndarray:
    """A byte for each dimension. Only the direction matters, so each vector takes the whole range."""
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    floats = vectors.astype(np.float32)
    return floats / np.sqrt(np.maximum(np.vecdot(floats, floats), 1))[:, None]


def load_table(docset: Docset, store: VectorStore) -> Table:
    stamp = store.stamp(docset)
    file = settings.cache_dir() / "vectors" / f"{store.folder.name}-{key_of(docset.label).hex()}.npz"
    identity = f"{__version__} {docset.build_id} {stamp}"
    table = _read(file, identity)
    if table is None:
        table = _gather(docset, store)
        _write(file, identity, table)
    return table


def _gather(docset: Docset, store: VectorStore) -> Table:
    own, phrasings = ([(item.entry, key_of(item.text)) for item in kind] for kind in texts_of(docset))
    found = store.get(sorted({key for _, key in own + phrasings}))
    rows = [(entry, found[key]) for entry, key in own + phrasings if key in found]
    if not rows:
        raise store.damaged(f"it has no vectors of {docset.label}")
    if len({len(vector) for _, vector in rows}) > 1:
        raise store.damaged("its vectors differ in length")
    vectors = np.frombuffer(b"".join(vector for _, vector in rows), np.int8).reshape(len(rows), -1)
    entries = np.array([entry for entry, _ in rows], np.int32)
    split, missing = sum(key in found for _, key in own), len(own) + len(phrasings) - len(rows)
    return Table(vectors, *_sketched(vectors), entries, split, missing, max(page.last for page in docset.pages()) + 1)


def _sketched(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    units = unit_length(vectors)
    basis = np.linalg.eigh(units.T @ units).eigenvectors.T[-SKETCH_DIMENSIONS:].copy()
    return basis, basis @ units.T


def _read(file: Path, identity: str) -> Table | None:
    """The file is a zip, whose checksums catch damage."""
    try:
        with np.load(io.BytesIO(file.read_bytes())) as saved:
            if saved["identity"] == identity:
                return Table._make(saved[name][()] for name in Table._fields)
    except (OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError, zipfile.BadZipFile):
        pass
    return None


def _write(file: Path, identity: str, table: Table) -> None:
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(file, identity=identity, **table._asdict())
