"""Code that protects itself gets no error, and code that protects itself wrongly does."""

import pytest

NEW, OLD = "itertools.batched", "inspect.getargspec"
IMPORTS = "import contextlib, inspect, itertools, os, platform, sys, typing, unittest\n"

PROTECTED = [
    f"if sys.version_info >= (3, 12): {NEW}",
    f"if sys.version_info[:2] > (3, 11): {NEW}",
    f"if (3, 12) <= sys.version_info < (4,): {NEW}",
    f"if sys.version_info.minor >= 12: {NEW}",
    f"if sys.version_info[1] in (12, 13): {NEW}",
    f"if (sys.version_info.major, sys.version_info.minor) == (3, 10): {OLD}",
    f"if sys.hexversion >= 0x030C0000: {NEW}",
    f"if sys.version_info >= (3, 12, 0, 'beta'): {NEW}",
    f"if sys.version.startswith('3.10'): {OLD}",
    f"if not sys.version_info < (3, 12): {NEW}",
    f"if sys.version_info < (3, 11): {OLD}\nelif sys.version_info < (3, 12): pass\nelse: {NEW}",
    f"if sys.version_info < (3, 12) or flag: pass\nelse: {NEW}",
    f"from sys import version_info as v\nif v >= (3, 12): {NEW}",
    f"major, minor = sys.version_info[:2]\nif minor > 11: {NEW}",
    f"modern = sys.version_info >= (3, 12)\ndef f():\n    return {NEW} if modern else None",
    f"from .compat import PY312\nif PY312: {NEW}\nelse: {OLD}",
    f"from . import env\nif env.PYFEATURES.batching: {NEW}",
    f"from . import compat\nif compat.HAS_BATCHED: {NEW}",
    f"if parse(platform.python_version()) >= parse('3.12'): {NEW}",
    f"x = sys.version_info >= (3, 12) and {NEW}",
    f"def f():\n    if sys.version_info < (3, 12): return\n    {NEW}",
    f"if sys.version_info < (3, 12): sys.exit('too old')\n{NEW}",
    f"assert sys.version_info >= (3, 12)\n{NEW}",
    f"for x in y:\n    if sys.version_info < (3, 12): continue\n    {NEW}",
    f"match sys.version_info[:2]:\n    case (3, 10): {OLD}",
    f"@unittest.skipIf(sys.version_info < (3, 12), 'old')\ndef test(): {NEW}",
    f"@unittest.skipUnless(hasattr(itertools, 'batched'), 'old')\nclass T:\n    def test(self): {NEW}",
    f"if hasattr(itertools, 'batched'): {NEW}",
    f"if not hasattr(inspect, 'getargspec'): pass\nelse: {OLD}",
    f"if getattr(itertools, 'batched', None) is not None: {NEW}",
    f"{OLD} = inspect.getfullargspec\n{OLD}(f)",
    "try: import tomllib\nexcept ImportError: import tomli as tomllib\ntomllib.loads('')",
    "try: import tomllib\nexcept (ModuleNotFoundError, OSError): tomllib = None",
    f"try: from itertools import batched\nexcept ImportError: pass\nelse: {NEW}",
    f"try:\n    from itertools import batched\n    ok = True\nexcept ImportError:\n    ok = False\nif ok: {NEW}",
    "try: from collections.abc import Mapping\nexcept ImportError: from collections import Mapping",
    f"try: {NEW}\nexcept AttributeError: pass",
    "try: import cgi\nexcept Exception: pass",
    "try: ExceptionGroup\nexcept NameError: from exceptiongroup import ExceptionGroup\nExceptionGroup('', [])",
    "if sys.version_info < (3, 11): from exceptiongroup import ExceptionGroup\ndef f(): ExceptionGroup('', [])",
    "try: map(f, a, strict=True)\nexcept TypeError: map(f, a)",
    "with contextlib.suppress(ImportError): import cgi",
    "if typing.TYPE_CHECKING: from typing import Self\ndef f() -> 'Self': ...",
    "def f():\n    x: typing.Self = 1",
    "if sys.platform == 'linux': os.fchmod",
    "os.fchmod, os.startfile",
    "if platform.python_implementation() == 'PyPy': sys.pypy_version_info",
    "import setuptools\nimport distutils.core",
    "import cgi  # stdlore: ignore",
    "from typing import (  # stdlore: ignore\n    Self,\n)",
]


@pytest.mark.parametrize("code", PROTECTED)
def test_protected_code_has_no_errors(errors, code):
    assert errors(IMPORTS + code) == {}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"if sys.version_info >= (3, 11): {NEW}", {NEW: "3.11"}),
        (f"if sys.version_info >= (3, 12): pass\nelse: {NEW}", {NEW: "3.10 3.11"}),
        (f"if sys.version_info >= (3, 12): pass\n{NEW}", {NEW: "3.10 3.11"}),
        (f"if sys.version_info >= (3, 12) or flag: {NEW}", {NEW: "3.10 3.11"}),
        (f"if sys.version_info > (3, 11): {NEW}", {NEW: "3.11"}),
        (f"if hasattr(typing, 'Self'): {NEW}", {NEW: "3.11"}),
        (f"if sys.platform == 'win32': {NEW}", {NEW: "3.10 3.11"}),
        ("if os.name == 'nt': os.fchmod", {"os.fchmod": "3.10 3.11 3.12"}),
        (f"try: {NEW}\nexcept ImportError: pass", {NEW: "3.10 3.11"}),
        (f"try: run({NEW})\nexcept Exception as error: log(error)", {NEW: "3.10 3.11"}),
        (f"try:\n    def f(): {NEW}\nexcept AttributeError: pass", {NEW: "3.10 3.11"}),
        (f"try: import tomllib\nexcept ImportError: {NEW}", {NEW: "3.10"}),
        (f"try: import yaml\nexcept ImportError: yaml = None\n{NEW}", {NEW: "3.10 3.11"}),
        (f"if typing.TYPE_CHECKING: import cgi\n{NEW}", {NEW: "3.10 3.11"}),
        (f"if PY312: pass\n{NEW}", {NEW: "3.10 3.11"}),
        (f"def f():\n    if flag: return\n    {NEW}", {NEW: "3.10 3.11"}),
        ("def f() -> typing.Self: ...", {"typing.Self": "3.10"}),
        ("if typing.TYPE_CHECKING: from a import B\ndef f(b: B): ...", {"annotations": "3.10 3.11 3.12 3.13"}),
        ("if sys.version_info >= (3, 11):\n    try: pass\n    except* OSError: pass", {"except-star": "3.10"}),
    ],
)
def test_a_guard_protects_only_what_it_covers(errors, code, expected):
    assert errors(IMPORTS + code) == expected


def test_postponed_annotations_are_not_evaluated(errors):
    assert (
        errors("from __future__ import annotations\nimport typing\ndef f(x: Later) -> typing.Self: ...\nLater = 1")
        == {}
    )


def test_a_guarded_deprecation_gets_no_warning(check):
    code = "import sys, datetime\nif sys.version_info < (3, 12): datetime.datetime.utcnow()"
    assert check(code).findings == []
    assert check(code.replace("<", ">=")).warnings == 1
