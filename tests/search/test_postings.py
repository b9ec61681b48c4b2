from hypothesis import given
from hypothesis import strategies as st

from stdlore.store.postings import STRENGTHS, Postings, RecentPostings

FIELDS = st.dictionaries(st.integers(1, 200) | st.integers(1, 1 << 23), st.integers(1, 255), min_size=1)


def postings(fields):
    return Postings([passage << 8 | fields[passage] for passage in sorted(fields)])


@given(FIELDS, st.sets(st.integers(0, 201)), st.integers(1, 9))
def test_postings_agree_with_a_dictionary(fields, asked, limit):
    found = postings(fields)
    assert found.fields([*asked, *fields]) == fields
    assert found.among(asked) == asked & fields.keys()
    strongest = dict(found.strongest(1.0, limit))
    assert strongest.items() <= {passage: STRENGTHS[byte] for passage, byte in fields.items()}.items()
    assert sorted(strongest.values()) == sorted(STRENGTHS[byte] for byte in fields.values())[-limit:]


def test_the_least_recently_used_postings_go_first():
    recent, size = RecentPostings(), postings({1: 1}).size
    for key in "abc":
        recent.keep(key, postings({1: 1}), 2 * size)
        recent.get("a")
    assert [recent.get(key) is not None for key in "abc"] == [True, False, True]
