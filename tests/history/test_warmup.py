import multiprocessing

import pytest
from history.manuals import api, page

from stdlore.history.warmup import warming_up
from stdlore.store.catalog import Catalog


def test_a_build_leaves_the_news_mined(make_docset, home):
    with warming_up(Catalog()):
        make_docset({"library/all": page(api("len"))})
    assert (home / "cache" / "notices-3.13.bin").is_file()


def test_a_failed_build_leaves_no_process():
    before = multiprocessing.active_children()
    with pytest.raises(KeyboardInterrupt), warming_up(Catalog()):
        raise KeyboardInterrupt
    assert multiprocessing.active_children() == before
