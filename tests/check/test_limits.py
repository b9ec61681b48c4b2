"""Large, deep and mangled input is refused or checked, and never crashes."""

import ast
import contextlib
import json
import random
import re
from pathlib import Path

import pytest

from stdlore.errors import UsageError
from stdlore.history.check import check_code
from stdlore.render import render

PROGRAMS = re.split(r"(?m)^===.*\n", Path(__file__).with_name("programs.txt").read_text(encoding="utf-8"))[1:]
SPICE = "sys.version_info sys.platform None -1 b'' ... 10**10**10 'a'*10**9 [] {**a} (yield) super() *a f'{a}'"


@pytest.mark.parametrize(
    "code",
    ["#" * 2_000_001, "-" * 100_000 + "1", "a" + ".b" * 100_000, "a" + "()" * 900, " \n"],
    ids=["large", "signs", "attributes", "calls", "empty"],
)
def test_input_past_a_limit_is_refused(check, code):
    with pytest.raises(UsageError):
        check(code)


def test_deep_code_in_new_syntax_does_not_take_the_process_down(check):
    assert check("t''\n" + "f(" * 20_000 + ")" * 20_000).findings[0].message.startswith("Not checked")


def test_long_chains_that_python_accepts_are_checked(errors):
    chains = "x = " + "a + " * 600 + "a\nif a: pass\n" + "elif a: pass\n" * 600
    assert errors(chains + "else: import cgi") == {"cgi": "3.13 3.14"}


def test_literals_that_double_are_not_worked_out(errors):
    doubling = "a = b = 1, 1\ns = 'x'\n" + "a = a, a\nb = b, b\ns = s + s\n" * 80
    assert errors(doubling + "c = a if s else b\n9**9**9**9\nimport cgi") == {"cgi": "3.13 3.14"}


def test_a_reply_keeps_to_its_budget_and_says_what_it_left_out(check):
    report = check(
        "import datetime, os\ndatetime.datetime.utcnow()\n" + "\n".join(f"os.é{n}{'x' * 200}" for n in range(300))
    )
    assert max(len(render(report).encode()), len(json.dumps(report.to_dict()))) < 10_000
    assert {finding.severity for finding in report.findings} == {"error"}
    assert len(report.findings) + report.left_out == 301
    assert f"{report.left_out} more findings left out" in render(report)


@pytest.mark.parametrize("code", ["\ufeffx\r\nimport cgi\r\n", "```python\nimport cgi\n```\n", "    x\n    import cgi"])
def test_code_as_it_is_pasted(code):
    assert [(each.line, each.symbol) for each in check_code([], code, None, None).findings] == [(2, "cgi")]


def test_the_code_is_never_run(check):
    check("open('ran', 'w').close()\nimport this")
    assert not Path("ran").exists()


def mangled(count, seed):
    """Pairs of programs, with some expressions swapped for those of others."""
    chance, trees = random.Random(seed), []
    for program in PROGRAMS:
        with contextlib.suppress(SyntaxError):
            trees.append(ast.parse(program))
    loads = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.expr))
    pool = [ast.unparse(node) for node in loads] + SPICE.split() * 20

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            is_swapped = isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)
            if type(node).__name__ in {"JoinedStr", "TemplateStr"}:
                return node
            return ast.Name(chance.choice(pool)) if is_swapped and chance.random() < 0.15 else self.generic_visit(node)

    for _ in range(count):
        source = "\n".join(["import sys", *(ast.unparse(tree) for tree in chance.sample(trees, 2))])
        code = ast.unparse(Swap().visit(ast.parse(source)))
        with contextlib.suppress(SyntaxError):
            ast.parse(code)
            yield code


@pytest.mark.filterwarnings("ignore")
def test_mangled_programs_never_crash(check):
    reports = [check(code) for code in mangled(500, seed=4)]
    assert len(reports) > 300
    assert all(render(report) for report in reports)


@pytest.mark.corpus
@pytest.mark.filterwarnings("ignore")
def test_mangled_programs_never_crash_with_the_docs(check, real_docsets):
    assert all(render(check(code, docsets=real_docsets)) for code in mangled(3000, seed=5))
