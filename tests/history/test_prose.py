import pytest
from hypothesis import given
from hypothesis import strategies as st

from stdlore.history import prose
from stdlore.history.differences import see_also_gained, signatures_differ, text_difference
from stdlore.history.items import items_of


@pytest.mark.parametrize(
    ("text", "gained", "lost"),
    [
        ("Added the *a*, *b* and *c* parameters.", ("a", "b", "c"), ()),
        ("The *a* keyword-only argument was added. *b* has been removed.", ("a",), ("b",)),
        ("Removed the `loop` parameter.", (), ("loop",)),
        ("The `FAST` value for the *mode* parameter was added.", (), ()),
        ("Added `Thing`.", (), ()),
        ("*item* is added to the queue.", (), ()),
    ],
)
def test_parameters(text, gained, lost):
    assert (prose.parameters_gained(text), prose.parameters_lost(text)) == (gained, lost)


@pytest.mark.parametrize(
    ("text", "is_use"),
    [
        ("Use `g()` with the *x* parameter.", False),
        ("`m.f()` is deprecated without exception.", False),
        ("Nobody needed it.", False),
        ("Passing a float is deprecated.", True),
        ("The *x* parameter.", True),
        ("`Other` is deprecated.", True),
        ("Odd input will raise an error.", True),
    ],
)
def test_what_a_deprecation_is_about(text, is_use):
    assert prose.deprecates_a_use(text, "m.f") is is_use


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("It is old; use `g()` instead. (Contributed by A in gh-1.)", "Use `g()` instead."),
        ("`f` (use `g`)", "Use `g`."),
        ("It can be replaced by:\n```python\ng(1)\n```", "It can be replaced by: `g(1)`."),
        ("It was only used for tests.", ""),
        ("The use of `f` is unwise.", ""),
    ],
)
def test_advice(text, advice):
    assert prose.advice(text) == advice


def test_markup_and_layout_are_no_difference():
    assert text_difference("### `f(a)`\n\nOne *two*. Three.", "## `f(a, /)`\n\nThree.\n\nOne [`two`](x).") == ""
    assert text_difference("One. Two.", "One. Three.\n\nAdded in version 3.9.") == "- Two.\n+ Three."
    assert not signatures_differ(["m.f(a='x', b)"], ['f(a="x",b)'])


def test_see_also():
    assert see_also_gained("> **See also:** `a`", "`c`\n\n> **See also:** `a`\n> and `b.c()`") == ["b.c"]


@given(st.lists(st.sampled_from([*"`*().:;\n |-", "```", "use ", "Added ", "instead", "a", "B", "  - "])).map("".join))
def test_any_text_can_be_read(text):
    assert all(prose.sentences(text))
    assert len(prose.advice(text)) <= prose.ADVICE_CHARS + 1
    assert all(item.parent is None or item in item.parent.children for item in items_of(text))
