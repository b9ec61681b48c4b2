"""Docstrings of each style as Markdown."""

import inspect
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stdlore.readers.python import document_of
from stdlore.readers.python.description import Description

GOOGLE = """Add things.

    Args:
        a (int): The first,
            which is long.
        *rest: Others.

    Raises:
        ValueError: When ``a`` is odd.
    """
NUMPY = """Add things.

    Parameters
    ----------
    a : int
        The first,
        which is long.
    *rest
        Others.

    Raises
    ------
    ValueError
        When `a` is odd.
    """
SPHINX = r"""Add things.

    :param a: The first,
        which is long.
    :type a: int
    :param \*rest: Others.
    :raises ValueError: When :data:`~acme.a` is odd.
    """
MARKDOWN = """Add things.

**Parameters:**

- `a` (int): The first, which is long.
- `*rest`: Others.

**Raises:**

- `ValueError`: When `a` is odd."""


def document(docstring):
    return document_of([Description("f", "function", ["f()"], docstring)])


def markdown(docstring):
    return document(docstring).markdown.removeprefix("### `f()`").lstrip("\n")


@pytest.mark.parametrize("docstring", [GOOGLE, NUMPY, SPHINX])
def test_the_three_styles_read_alike(docstring):
    assert markdown(docstring) == MARKDOWN


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        ("Like so::\n\n    if a:\n        b\n\nDone.", "Like so:\n\n```python\nif a:\n    b\n```\n\nDone."),
        ("See:\n>>> frame\nname\n----\n  1", "See:\n\n```pycon\n>>> frame\nname\n----\n  1\n```"),
        (".. code-block:: sql\n   :linenos:\n\n   SELECT 1", "```sql\nSELECT 1\n```"),
        ("```toml\n[a]\n\nb = 1\n```", "```toml\n[a]\n\nb = 1\n```"),
        ("Example:\n    x = f(1)\n    print(x)", "**Example:**\n\n```python\nx = f(1)\nprint(x)\n```"),
        (".. note:: Take\n   care.", "> **Note:** Take care."),
        ("!!! warning\n    It is [slow][acme.slow].", "> **Warning:** It is slow."),
        (
            "Read `the guide <https://example.org/g>`_ and :pep:`8`.",
            "Read [the guide](https://example.org/g) and PEP 8.",
        ),
        ("Takes *args and **kwargs, as in a[i][j].", "Takes `*args` and `**kwargs`, as in a[i][j]."),
        ("See Also\n--------\nf.g : Does it too.", "**See Also:**\n\n- `f.g`: Does it too."),
        ("See [models](../models.md#a).", "See models."),
        ("f(1)  # One.\nf(2)", "```text\nf(1)  # One.\nf(2)\n```"),
        ("sep\n  What to split at.", "- `sep`: What to split at."),
        ("===  ===\na    b\n===  ===", "```text\n===  ===\na    b\n===  ===\n```"),
    ],
)
def test_markup(docstring, expected):
    assert markdown(f"\n{docstring}") == expected


def test_version_notes_and_examples_are_recorded():
    entry = document("Do it.\n\n.. deprecated:: 2.1\n   Use :func:`g`.\n\n>>> f()").entries[1]
    assert entry.summary == "Do it."
    assert [(note.kind, note.version, note.text) for note in entry.notes] == [("deprecated", "2.1", "Use `g`.")]
    assert [example.language for example in entry.examples] == ["pycon"]


FORMS = [
    "{}",
    "{}:",
    "{}::",
    "- {}",
    "1. {}",
    ">>> {}",
    ":param x: {}",
    ".. note:: {}",
    "x : {}",
    "x (int): {}",
    "| {}",
]
FRAMES = ["", "Args:", "Returns:", "Parameters", "----------", "```", "Examples:"]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(FORMS + FRAMES)), max_size=25))
def test_no_word_is_lost_however_the_styles_are_mixed(shapes):
    docstring = "\n".join("    " * depth + form.format(f"word{at}") for at, (depth, form) in enumerate(shapes))
    assert re.findall(r"word\d+", markdown(docstring)) == re.findall(r"word\d+", inspect.cleandoc(docstring))


def test_deep_nesting_is_kept_as_text():
    assert "bottom" in markdown("\n".join(f"{'  ' * depth}- item" for depth in range(400)) + " bottom")
