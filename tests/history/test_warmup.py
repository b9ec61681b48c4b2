import multiprocessing

import pytest
from history.manuals import api, page

from stdlore.history import status
from stdlore.history.warmup import suspects, warming_up
from stdlore.store.catalog import Catalog
from stdlore.store.history import python_names


def test_a_build_leaves_the_news_mined(make_docset, home):
    with warming_up(Catalog()):
        make_docset({"library/all": page(api("len"))})
    assert (home / "cache" / "notices-3.13.bin").is_file()


def test_a_failed_build_leaves_no_process():
    before = multiprocessing.active_children()
    with pytest.raises(KeyboardInterrupt), warming_up(Catalog()):
        raise KeyboardInterrupt
    assert multiprocessing.active_children() == before


def assert_kept_lines_are_right(docsets):
    status.keep_lines(docsets, suspects(docsets))
    asked = [(docsets, name, docset.version) for docset in docsets for name in python_names(docset)]
    expected = [status.work_out_line(*question) for question in asked]
    assert any(expected)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(status, "work_out_line")
        assert [status.status_line(*question) for question in asked] == expected


def test_status_lines_are_answered_from_what_a_build_kept(docsets):
    assert_kept_lines_are_right(docsets)
    assert "removed in 3.11" in status.status_line(docsets, "inspect.getargspec", "3.13")


@pytest.mark.corpus
def test_no_real_name_with_a_status_line_is_overlooked(corpus_library):
    assert_kept_lines_are_right(corpus_library.catalog.docsets("python"))
