"""Uses that the stubs do not show at first sight."""

import sys

import pytest


def test_a_private_name_that_the_running_version_lacks(check):
    [finding] = check("import logging\nlogging._never_was()", "3.10-3.15").findings
    assert (finding.severity, finding.versions) == ("warning", ["{}.{}".format(*sys.version_info)])


@pytest.mark.parametrize(
    "code",
    [
        "import logging\nlogging._handlerList",
        "import sys\nsys._written_in_c",
        "import logging\nlogging._mine = 1\nlogging._mine",
        "import logging\nif hasattr(logging, '_never_was'):\n    logging._never_was()",
        "try:\n    from logging import _never_was\nexcept ImportError:\n    pass",
    ],
)
def test_private_names_that_may_exist_are_left_alone(check, code):
    assert check(code, "3.10-3.15").findings == []


def test_keywords_reach_the_class_of_an_action(errors):
    call = "import argparse\nargparse.ArgumentParser().add_argument('--x', action=argparse.BooleanOptionalAction, %s)"
    assert errors(call % "type=bool") == {"argparse.BooleanOptionalAction": "3.14"}
    assert errors(call % "default=True, dest='x', help='', required=False") == {}


def test_what_is_new_in_typing_has_a_backport(check):
    [finding] = check("from typing import Self").findings
    assert finding.replacement == "Before 3.11, use `typing_extensions.Self`."
