"""Share one build among several `sphinx-build` processes, which need no fork and pass no page between them.

Each reads its share of the pages, leaves what it learnt in the output folder, and waits for a line on stdin.
It then takes in what the others learnt, and writes the pages that it read.
"""

import os
import pickle
import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .report import report


def _shares(env: BuildEnvironment) -> list[list[str]]:
    """The largest page goes first, each to the share that has least so far."""
    sizes = {docname: env.doc2path(docname).stat().st_size for docname in env.found_docs}
    shares: list[list[str]] = [[] for _ in range(env.config.shard_count)]
    loads = [0] * len(shares)
    for docname in sorted(sizes, key=lambda docname: (-sizes[docname], docname)):
        lightest = loads.index(min(loads))
        shares[lightest].append(docname)
        loads[lightest] += sizes[docname]
    return shares


def _take_share(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    docnames[:] = sorted(_shares(env)[app.config.shard])
    report("share", len(docnames))
    # Sphinx insists on having read the root page before it lets shards meet.
    env.all_docs.setdefault(app.config.root_doc, 0)


def _meet(app: Sphinx, env: BuildEnvironment) -> None:
    if app.config.shard_count == 1:
        return
    _note(app, app.config.shard).write_bytes(pickle.dumps(env, pickle.HIGHEST_PROTOCOL))
    report("waiting")
    if not sys.stdin.readline():
        os._exit(1)
    for shard, docnames in enumerate(_shares(env)):
        if shard != app.config.shard:
            env.merge_info_from(docnames, pickle.loads(_note(app, shard).read_bytes()), app)


def _note(app: Sphinx, shard: int) -> Path:
    return app.outdir / f"shard-{shard}.pickle"


def register(app: Sphinx) -> None:
    app.add_config_value("shard", 0, "")
    app.add_config_value("shard_count", 1, "")
    app.connect("env-before-read-docs", _take_share)
    app.connect("env-updated", _meet, priority=0)
