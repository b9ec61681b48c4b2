"""New syntax is found, and the rest of the file is still checked, whichever interpreter we run on."""

import ast
import json
import subprocess
import sys

import pytest

from stdlore.history.check import lowering

NEWEST = """\
import itertools
type Pair[
    T = int,  # a comment
] = tuple[T, T]
type Text = str
class Box[T]: ...
class Crate[T, *Ts](Box[T]):
    def first[U: (int, str)] (self, é: U): return itertools.batched(é, 2)
try: ...
except OSError, ValueError:
    label = f"é {d["k"]!r:>{width}}" "and" f'{"\\n".join(x)!s }', t"{(itertools.batched)} {f"{a}"}"
"""


def test_all_of_a_file_in_the_newest_syntax_is_checked(check):
    findings = check(NEWEST).findings
    assert [(each.line, each.column, each.symbol, each.more_lines) for each in findings] == [
        (2, 1, "type-statement", [5]),
        (3, 5, "type-defaults", None),
        (6, 11, "type-parameters", [7, 8]),
        (8, 61, "itertools.batched", [11]),
        (10, 8, "bare-except-list", None),
        (11, 13, "f-string", None),
        (11, 66, "t-string", None),
    ]


def test_lowering_keeps_every_line_in_place():
    child = subprocess.run(
        [sys.executable, "-P", lowering.__file__], input=json.dumps(NEWEST).encode(), capture_output=True
    )
    text = json.loads(child.stdout)["text"]
    assert text.count("\n") == NEWEST.count("\n")
    assert ast.parse(text).body[-1].lineno == 9


@pytest.mark.parametrize(
    "code",
    [
        '''f"{d['k']} \\n {'#'}"''',
        '''f"""{d["k"]} {\n a}"""''',
        """f"{f'{a}'}" f'{d["k"]}' """,
        """(f"{d['k']}"  # "a comment"\n f"{a:{'>'}{b}}")""",
        "x[(*a, b)], x[(a), (b)]",
        "try: ...\nexcept (A, B): ...",
        "type = 1; type(x)",
        r"r'\d', '\\d', '\N{DASH}\x00'".replace("DASH", "EM DASH"),
    ],
)
def test_old_syntax_is_accepted(check, code):
    assert check(code).findings == []


@pytest.mark.parametrize("code", ['f"{a # why\n}"', 'f"{\na}"', 'f"{f"{a}"}"', """f'{f"{d['k']}"}'"""])
def test_f_strings_of_3_12(errors, code):
    assert errors(code) == {"f-string": "3.10 3.11"}


@pytest.mark.parametrize("code", ["x = 1\nprint 'a'", "f'{x}'\ndef f(:", "type A = int\nx = = 1"])
def test_invalid_code_is_one_error(check, code):
    report = check(code)
    (finding,) = report.findings
    assert finding.message.startswith("Not checked: syntax error")
    assert finding.line == 2 or sys.version_info < (3, 12)
    assert report.lowest_version is None


@pytest.mark.filterwarnings("ignore")
def test_an_invalid_escape_is_a_warning(check):
    (finding,) = check(r"pattern = 'a' '\d'").findings
    assert (finding.severity, finding.versions[0]) == ("warning", "3.12")
