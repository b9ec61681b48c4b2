from hypothesis import given
from hypothesis import strategies as st

from stdlore.query.pagination import part_end
from stdlore.text import fenced

WORDS = st.lists(st.text("abcé語", min_size=1, max_size=8), min_size=1, max_size=6).map(" ".join)
CODE = st.lists(WORDS | st.just("") | st.just("```"), min_size=1, max_size=4).map(
    lambda lines: fenced("\n".join(lines))
)
BLOCKS = st.lists(WORDS | CODE | WORDS.map("## {}".format), min_size=1, max_size=30)


def parts(text, budget):
    found, start = [], 0
    while start < len(text):
        end = part_end(text, start, budget)
        assert start < end <= start + budget
        found.append(text[start:end])
        start = end
    return found


@given(st.text(), st.integers(1, 60))
def test_parts_join_to_the_whole(text, budget):
    assert "".join(parts(text, budget)) == text


@given(BLOCKS)
def test_parts_end_between_blocks_when_every_block_fits(blocks):
    budget = 6 * max(map(len, blocks)) + 12  # A character can take six bytes of JSON.
    boundaries = {len("\n\n".join(blocks[:count])) + 2 for count in range(1, len(blocks))}
    end = 0
    for part in parts("\n\n".join(blocks), budget)[:-1]:
        end += len(part)
        assert end in boundaries


def test_a_heading_stays_with_its_text():
    assert parts("First.\n\n## Head\n\nSecond one.", 22) == ["First.\n\n", "## Head\n\nSecond one."]


def test_a_list_over_the_budget_starts_under_its_lead_in():
    assert parts("All:\n\n- one\n- two\n- three\n- four", 20) == ["All:\n\n- one\n- two\n", "- three\n- four"]


def test_a_block_over_the_budget_breaks_between_lines_or_words():
    assert parts("alpha beta gamma", 12) == ["alpha beta ", "gamma"]
    assert parts("```\none two\nthree\n```", 14) == ["```\none two\n", "three\n```"]
