"""Fill the history caches during a build, so that the first question after it does not wait a second or two."""

import contextlib
import gc
import multiprocessing
from collections.abc import Iterator

from stdlore.history.timeline import timeline
from stdlore.model import PYTHON
from stdlore.store.catalog import Catalog
from stdlore.stubs import typeshed


@contextlib.contextmanager
def warming_up(catalog: Catalog) -> Iterator[None]:
    """Compile the stubs in another process while the block runs, then mine the docset that it published."""
    compiler = multiprocessing.get_context("spawn").Process(target=_compile_stubs, daemon=True)
    compiler.start()
    try:
        yield
        timeline(catalog.docsets(PYTHON), "len")  # The first timeline indexes What's New.
    finally:
        compiler.terminate()  # Whatever it has not reached is compiled on first need.
        compiler.join()


def _compile_stubs() -> None:
    gc.disable()
    with contextlib.suppress(KeyboardInterrupt):
        typeshed().compile_all()
