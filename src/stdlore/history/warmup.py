"""Fill the history caches during a build, so that the first question after it does not wait a second or two."""

import contextlib
import gc
import itertools
from collections.abc import Iterator, Sequence

from stdlore.errors import StoreError
from stdlore.history import status
from stdlore.history.notices import notices_of
from stdlore.history.timeline import timeline
from stdlore.model import PYTHON
from stdlore.processes import worker_context
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.store.history import fated_names, python_names
from stdlore.stubs import typeshed


@contextlib.contextmanager
def warming_up(catalog: Catalog) -> Iterator[None]:
    """Compile the stubs in another process while the block runs, then mine the docset that it published."""
    compiler = worker_context().Process(target=_compile_stubs, daemon=True)
    compiler.start()
    try:
        yield
        warm_up(catalog)
    finally:
        compiler.terminate()  # Whatever it has not reached is compiled on first need.
        compiler.join()


def warm_up(catalog: Catalog) -> None:
    """A damaged docset is for a question to report, not for the job that changed another one."""
    with contextlib.suppress(StoreError):
        if docsets := catalog.docsets(PYTHON):
            timeline(docsets, "len")  # The first timeline indexes What's New.
            status.keep_lines(docsets, suspects(docsets))


def suspects(docsets: Sequence[Docset]) -> list[str]:
    """The documented names that may have a status line. Working out that of every name would take seconds."""
    news = notices_of(docsets)
    fated = [name for name in news.names() if news.about([name])[0].is_subject]
    fated += [*(name for docset in docsets for name in fated_names(docset)), *typeshed().waning_names()]
    names = {name: name.split(".") for docset in docsets for name in python_names(docset)}
    packages = {parts[0] for parts in names.values()}
    # A re-export or a subclass keeps a name's last word and its package, unless that is a hidden one, like posixpath.
    ends = ((name.partition(".")[0].lstrip("_"), name.rpartition(".")[2]) for name in fated)
    marks = {(package if package in packages else "", word) for package, word in ends}
    return [
        name
        for name, parts in names.items()
        if not marks.isdisjoint(itertools.product((parts[0], parts[0].lstrip("_"), ""), parts))
    ]


def _compile_stubs() -> None:
    gc.disable()
    typeshed().compile_all()
