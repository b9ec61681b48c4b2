"""Fit the weights of search's signals, print cross-validated scores, and write src/stdlore/data/ranking.json.

usage: STDLORE_HOME=HOME python benchmarks/fit_ranking.py [--dry-run]

HOME holds the 3.11, 3.13 and 3.14 docsets of the corpus HTML. The weights for hybrid search are fitted on those that
have vectors, and kept as they are when none has. The weights for other sources are fitted on a copy of 3.13 under
another name, which has no phrasings. Needs NumPy.
"""

import argparse
import dataclasses
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from search_cases import is_right, tuning_cases

from stdlore import indexing, semantic
from stdlore.model import PYTHON
from stdlore.query import finding, ranking
from stdlore.query.asked import Asked
from stdlore.query.guesses import naming_of
from stdlore.query.meaning import Nearness
from stdlore.query.wording import Style, read_wording
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset

STYLES = get_args(Style)
FOLDS = 5
PENALTY, STYLE_PENALTY = 0.4, 3.0
SPREAD = 0.25
"""The part of the target that is shared by all right answers, so that those beyond the best one rise too."""


class Sample(NamedTuple):
    style: int
    signals: list[ranking.Signals]
    right: list[bool]


class Table(NamedTuple):
    """Samples as arrays: by question, candidate and signal."""

    values: np.ndarray
    right: np.ndarray
    padding: np.ndarray
    styles: np.ndarray

    def rows(self, wanted: np.ndarray) -> "Table":
        return Table(*(column[wanted] for column in self))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dry-run", action="store_true", help="print the scores and write nothing")
    dry_run = parser.parse_args().dry_run
    models = json.loads(ranking.WEIGHTS.read_text(encoding="utf-8"))
    manuals = {docset.version: docset for docset in Catalog().docsets(PYTHON)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, docsets in [("manual", manuals), ("other", {"3.13": anonymous(manuals["3.13"], Path(folder))})]:
            models[name] = fitted(name, [*samples(docsets, {})])
            if embedded := {version: manuals[version] for version in docsets if semantic.state(manuals[version])}:
                hybrid = f"{name} with embeddings"
                models[hybrid] = fitted(
                    hybrid, [*samples({version: docsets[version] for version in embedded}, embedded)]
                )
    if not dry_run:
        ranking.WEIGHTS.write_text(json.dumps(models, indent=1, sort_keys=True) + "\n", encoding="utf-8")


def anonymous(docset: Docset, folder: Path) -> Docset:
    snapshot = docset.snapshot()
    provenance = dataclasses.replace(snapshot.provenance, source="other")
    return indexing.publish(dataclasses.replace(snapshot, provenance=provenance), Catalog(folder))


def samples(docsets: dict[str, Docset], embedded: dict[str, Docset]) -> Iterator[Sample]:
    """A question that a name answers never reaches the ranking."""
    for case in tuning_cases():
        docset = docsets.get(case["version"])
        if docset is None or (naming := naming_of(docset, case["query"])).leaders:
            continue
        wording = read_wording(case["query"])
        near = nearness(embedded[case["version"]], wording.text, docset.source == PYTHON) if embedded else None
        asked = Asked(docset, wording, [named.place for named in naming.possible], near)
        found = finding.gather(docset, asked, "auto")
        right = [is_right(case, match.candidate.place.slug, match.candidate.place.anchor) for match in found]
        yield Sample(STYLES.index(asked.wording.style), [ranking.signals_of(asked, match) for match in found], right)


def nearness(docset: Docset, query: str, with_phrasings: bool) -> Nearness:
    found = semantic.similarities(docset, query)
    return Nearness(found._replace(phrasing=found.phrasing * with_phrasings))


def fitted(model: str, found: list[Sample]) -> dict[str, ranking.Signals]:
    names = sorted({name for sample in found for signals in sample.signals for name in signals})
    table = tabulate(found, names)
    folds = np.arange(len(found)) % FOLDS
    ranks = np.concatenate([ranks_of(table.rows(folds == at), fit(table.rows(folds != at))) for at in range(FOLDS)])
    print(f"{model:24} n={len(ranks)} cross-validated hit@1={np.mean(ranks < 1):.3f} hit@5={np.mean(ranks < 5):.3f}")
    return {
        group: {name: round(float(w), 2) for name, w in zip(names, row, strict=True) if group == "all" or abs(w) > 0.05}
        for group, row in zip(["all", *STYLES], fit(table), strict=True)
    }


def tabulate(found: list[Sample], names: list[str]) -> Table:
    shape = len(found), max(len(sample.right) for sample in found)
    styles = np.array([[1, *(sample.style == at for at in range(len(STYLES)))] for sample in found], float)
    table = Table(np.zeros((*shape, len(names))), np.zeros(shape, bool), np.full(shape, -1e4), styles)
    for row, sample in enumerate(found):
        for column, signals in enumerate(sample.signals):
            table.values[row, column] = [signals.get(name, 0) for name in names]
            table.right[row, column], table.padding[row, column] = sample.right[column], 0
    return table


def scores_of(table: Table, weights: np.ndarray) -> np.ndarray:
    return np.einsum("qcs,qs->qc", table.values, table.styles @ weights) + table.padding


def ranks_of(table: Table, weights: np.ndarray) -> np.ndarray:
    ordered = np.take_along_axis(table.right, np.argsort(-scores_of(table, weights)), axis=1)
    return np.where(ordered.any(axis=1), ordered.argmax(axis=1), np.inf)


def fit(table: Table) -> np.ndarray:
    """Newton's method on a softmax over each question's candidates. A row for all styles, then one for each."""
    table = table.rows(table.right.any(axis=1))
    weights = np.zeros((1 + len(STYLES), table.values.shape[2]))
    penalties = np.repeat([PENALTY, *[STYLE_PENALTY] * len(STYLES)], weights.shape[1])
    for _ in range(25):
        gradient, hessian = derivatives(table, weights)
        step = np.linalg.solve(hessian + np.diag(penalties), gradient.ravel() + penalties * weights.ravel())
        weights -= step.reshape(weights.shape) / 2
    return weights


def derivatives(table: Table, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scores = scores_of(table, weights)
    chances = shares(np.exp(scores - scores.max(axis=1, keepdims=True)))
    target = (1 - SPREAD) * shares((chances + 1e-12) * table.right) + SPREAD * shares(table.right)
    gradient = table.styles.T @ np.einsum("qc,qcs->qs", chances - target, table.values)
    centred = (table.values - np.einsum("qc,qcs->qs", chances, table.values)[:, None]) * np.sqrt(chances)[..., None]
    hessian = np.zeros((weights.size, weights.size))
    for style in np.unique(table.styles, axis=0):
        rows = centred[(table.styles == style).all(axis=1)].reshape(-1, weights.shape[1])
        hessian += np.kron(np.outer(style, style), rows.T @ rows)
    return gradient, hessian


def shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=1, keepdims=True)


if __name__ == "__main__":
    main()
