"""Values are followed where their type is sure, and left alone where it is not."""

import pytest

IMPORTS = "import ast, enum, logging, os, re, types, typing, unittest\nfrom pathlib import Path\n"


@pytest.mark.parametrize(
    "code",
    [
        "P = Path\nP().walk()",
        "import pathlib as p\np.Path.home().parent.walk()",
        "def f(p: 'Path'): p.walk()",
        "def f(p: Path | None = None): p.walk()",
        "def f(p: typing.Optional[Path]): p.walk()",
        "def f(ps: list[Path]): [p.walk() for p in ps]",
        "def root() -> Path: ...\nroot().walk()",
        "async def root() -> Path: ...\nasync def f(): (await root()).walk()",
        "def f(): ROOT.walk()\nROOT = Path()",
        "p = None\nif flag: p = Path()\np.walk()",
        "if (p := Path()).exists(): p.walk()",
        "class A:\n    root: Path\n    def f(self): self.root.walk()",
        "class A:\n    @property\n    def root(self) -> Path: ...\nA().root.walk()",
        "class A(Path):\n    def f(self): super().walk()",
        "def f(p):\n    if isinstance(p, Path): p.walk()",
        "getattr(Path(), 'walk')",
    ],
)
def test_followed(errors, code):
    assert errors(IMPORTS + code) == {"pathlib.Path.walk": "3.10 3.11"}


@pytest.mark.parametrize(
    "code",
    [
        "def f(p): p.walk()",
        "def f(Path): Path().walk()",
        "p = Path()\np = other()\np.walk()",
        "p = Path()\nif flag: p = other()\np.walk()",
        "p = Path()\ndef f(): p.walk()\np = other()",
        "p = Path()\ndef g():\n    global p\n    p = other()\ndef f(): p.walk()",
        "p = Path()\n[p.walk() for p in other()]",
        "p = Path()\nlambda p: p.walk()",
        "p = Path()\nwith other() as p: p.walk()",
        "class A:\n    p = Path()\n    def f(self): p.walk()",
        "class A(Mixin, unittest.TestCase):\n    def f(self): self.assertEquals(1, 1)",
        "class A(unittest.TestCase):\n    def f(self): self.assertEquals(1, 1)\n    def assertEquals(self, *a): ...",
        "class A(unittest.TestResult):\n    def addDuration(self, *a): super().addDuration(*a)",
        "class A:\n    data = property(getter)\n    def f(self): self.data.items()",
        "@decorate\ndef root() -> Path: ...\nroot().walk()",
        "def f(node: ast.AST): node.anything",
        "def f(number: int):\n    if isinstance(number, float): number.is_integer()",
        "types.SimpleNamespace().anything, type(x).anything, os._anything",
        "record = logging.Logger('a')\nrecord.extra = 1\nrecord.extra",
        "import collections.abc\ncollections.abc.Mapping.register(A), enum.Enum.__members__",
        "from elsewhere import *\nExceptionGroup",
        "from .cgi import escape\nfrom . import imp",
        "import tty\ntty.TCSANOW",
        "class A:\n    hooks = ()\n    def f(self): self.hooks.append(1)",
        "from urllib.request import proxy_bypass_environment",
        "import collections\ncollections.Counter().subtract(a=1)",
        "ast.Module(), (5).to_bytes(*arguments), int.from_bytes(b'', **options)",
        "Path.relative_to(Path(), 'a'), os.path.join('a', 'b', 'c')",
        "class A(enum.Enum, metaclass=M): X = 1\n1 in A",
        r"re.compile(r'(?i)(?s)a\++[*+](?i:b)'), re.compile(' (?i) a # (?x) *+', re.X)",
        "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass A: ...\n@dataclasses.dataclass\nclass B:\n"
        "    a: A = A()\n    b: typing.ClassVar[object] = bytearray()",
    ],
)
def test_silent(errors, code):
    assert errors(IMPORTS + code) == {}


@pytest.mark.parametrize(
    ("code", "nearest"),
    [
        ("import os\nos.path.exist('a')", "os.path.exists"),
        ("from functools import lru_cach", "functools.lru_cache"),
        ("import xml.etree.elementtree", "xml.etree.ElementTree"),
        ("'a'.startsWith('b')", "str.startswith"),
        ("import datetime\ndatetime.now()", "datetime.datetime.now"),
        ("import datetime\ndatetime.date.today().iso_format()", "datetime.date.isoformat"),
        ("import os\nos.makedirs('a', exists_ok=True)", "exist_ok="),
        ("import collections\ncollections.Mapping", "collections.abc.Mapping"),
    ],
)
def test_a_name_in_no_version_gets_the_nearest_real_one(check, code, nearest):
    (finding,) = check(code).findings
    assert (finding.severity, finding.replacement) == ("error", nearest)
    assert "does not exist in any of 3.10" in finding.message


def test_a_missing_module_is_blamed_once(check):
    (finding,) = check("import distutils.util\ndistutils.util.strtobool('y')").findings
    assert (finding.line, finding.column, finding.symbol) == (1, 8, "distutils")


def test_formats_that_did_not_change_get_no_note(check):
    code = """
        import enum
        class Plain(enum.Enum): A = 1
        class Own(str, enum.Enum):
            A = "a"
            def __str__(self): return self.value
        class Mixed(str, enum.Enum): A = "a"
        class Number(enum.IntEnum): A = 1
        f"{Plain.A} {Own.A} {Mixed.A.value} {Mixed.A!r} {Number.A}", str(Mixed.A), int("12"), str(10**100)
    """
    assert check(code).findings == []
