"""Which versions are asked for, which release is the newest, and how much runs at once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stdlore.errors import UsageError
from stdlore.sources import capacity
from stdlore.sources.offers import Wanted, read_versions, release_key

GB = 2**30


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3.13, 3.10,", ["3.10", "3.13"]),
        ("py313 v3.12.4", ["3.12.4", "3.13"]),
        ("3.10-3.12", ["3.10", "3.11", "3.12"]),
        ("3.15.0rc1", ["3.15.0rc1"]),
    ],
)
def test_versions_as_people_write_them(text, expected):
    assert list(map(str, read_versions(text))) == expected


@pytest.mark.parametrize("text", ["", "latest", "2.7", "3.13,3.13.2", "--upload-pack=x"])
def test_versions_that_cannot_be_built(text):
    with pytest.raises(UsageError):
        read_versions(text)


@given(st.permutations(["3.9.20", "3.15.0a2", "3.15.0a10", "3.15.0rc1", "3.15.0", "3.15.0+", "3.15.9", "3.15.10"]))
def test_the_order_of_releases(releases):
    in_order = ["3.9.20", "3.15.0a2", "3.15.0a10", "3.15.0rc1", "3.15.0", "3.15.0+", "3.15.9", "3.15.10"]
    assert sorted(releases, key=release_key) == in_order
    assert Wanted("3.15").choose_from(releases) == ["3.15.10", "3.15.9", "3.15.0"]


@pytest.mark.parametrize(
    ("versions", "cores", "memory", "at_once", "each"),
    [(5, 2, 16 * GB, 2, 1), (1, 2, 16 * GB, 1, 2), (5, 16, 16 * GB, 5, 3), (5, 8, 2 * GB, 1, 6), (5, 8, GB, 1, 1)],
)
def test_sharing_the_machine(versions, cores, memory, at_once, each):
    assert capacity.versions_at_once(versions, cores, memory) == at_once
    assert capacity.cores_for_one(versions, cores, memory) == each
