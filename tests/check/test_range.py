import pytest

from stdlore.errors import UsageError
from stdlore.history.check import check_code
from stdlore.history.check.span import describe
from stdlore.render import render


@pytest.mark.parametrize(
    ("python", "requires_python", "expected", "is_clipped"),
    [
        (None, None, "3.10-3.14", False),
        (" ", None, "3.10-3.14", False),
        ("3.12", ">=3.13", "3.12", False),
        ("3.1", None, "3.10", False),
        ("3.13 - 3.11", None, "3.11-3.13", False),
        ("py311..py312", None, "3.11-3.12", False),
        ("3.12-latest", None, "3.12-3.14", False),
        ("3.12+", None, "3.12-3.14", False),
        (">=3.11,<3.13", None, "3.11-3.12", False),
        ("3.8-3.11", None, "3.10-3.11", True),
        (None, ">=3.8", "3.10-3.14", True),
        (None, "~=3.11.4", "3.11", False),
        (None, "==3.12.3", "3.12", False),
        (None, ">=3.11,!=3.12.*", "3.11, 3.13-3.14", False),
    ],
)
def test_the_range(python, requires_python, expected, is_clipped):
    report = check_code([], "pass", python, requires_python)
    assert describe(report.python) == expected
    assert ("clipped" in report.note) == is_clipped


@pytest.mark.parametrize("python", ["2.7", "3.6-3.8", "3.99", "snake", ">=three", "1" * 10_000])
def test_a_range_without_evidence_or_sense_is_refused(check, python):
    with pytest.raises(UsageError) as refusal:
        check("pass", python)
    assert refusal.value.next_step


def test_the_limits_do_not_depend_on_the_range(check):
    report = check("import tomllib, cgi", "3.12")
    assert (report.errors, report.lowest_version, report.highest_version) == (0, "3.11", "3.12")


def test_limits_that_cross_are_said_to(check):
    assert "No version runs all of it" in render(check("import tomllib, binhex"))
