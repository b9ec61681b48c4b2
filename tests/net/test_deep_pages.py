"""HTML that would hold the parser for hours does not reach it."""

import httpx2

from stdlore.net.interstitials import reject_interstitial
from stdlore.net.response import Response
from stdlore.packages.simple import read_files

LINK = b'<a href="acme-1.0.tar.gz">acme-1.0.tar.gz</a><br>'
DEEP = b"<div>" * 1_000_000


def page(body):
    return Response("https://docs.test/", 200, httpx2.Headers({"content-type": "text/html"}), body, 0)


def test_a_deep_page_with_the_title_of_an_error_is_left_to_its_reader():
    assert reject_interstitial(page(b"<title>Not found</title>" + DEEP)) is None


def test_a_deep_page_lists_no_files_and_a_long_one_lists_them_all():
    assert read_files(page(LINK + DEEP)) == []
    assert len(read_files(page(LINK * 5000))) == 5000
