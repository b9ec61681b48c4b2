"""From a name to its definition, in the shapes that real packages have."""

import dataclasses
import inspect
import sys
import types

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stdlore.errors import NotFoundError, StdloreError
from stdlore.packages.static.extraction import extract


def test_a_re_exported_method_has_its_signature_docstring_version_and_place(project):
    client = '''
        class Client:
            async def get(self, url: str, /, *, timeout: float = 5.0, **extra) -> "Response":
                """Send a request."""
    '''
    project.install({"acme/__init__.py": "from ._client import *", "acme/_client.py": client}, "Acme_HTTP", "2.5")
    reading = project.read("acme.Client.get()")
    assert reading.content == (
        "### `async acme.Client.get(url: str, /, *, timeout: float = 5.0, **extra) -> Response`\n\nSend a request."
    )
    assert (reading.source, reading.version) == ("acme-http", "2.5")
    assert "_client.py:3`" in reading.note
    assert "Third-party text" in reading.note
    assert project.read(f"{reading.slug}#{reading.anchor}", source=reading.source) == reading
    assert project.read("acme.Client", anchor="get") == reading


def test_members_are_inherited_in_pythons_order_and_across_distributions(project):
    base = """
        class Root:
            def run(self, root): "From the root."
            def stop(self): "Stop it."
        class Left(Root): ...
        class Right(Root):
            def run(self, right): ...
    """
    project.install({"basis.py": base}, "basis", "7")
    project.install({"acme.py": "import basis as b\nclass Both(b.Left, b.Right):\n    def own(self): ..."})
    reading = project.read("acme.Both.run")
    assert reading.content == "### `acme.Both.run(right)`\n\nFrom the root."
    assert "`basis.Right.run` in basis 7" in reading.note
    outline = project.text("acme.Both", outline=True)
    assert "- `own()`" in outline
    assert "Inherited from `basis.Root`:\n\n- `stop()` Stop it." in outline


def test_what_comes_from_the_standard_library_is_answered_as_that(project):
    project.install(
        {"acme.py": "from json import loads\nclass Bag(dict): ...\nclass Row(t.TypedDict): ...\nimport typing as t"}
    )
    assert "`dict.keys`" in project.read("acme.Row.keys").note
    assert "standard library's `dict.get`" in project.read("acme.Bag.get").note
    assert project.read("acme.loads").source is None
    with pytest.raises(NotFoundError):
        project.read("acme.Bag.append")


@pytest.mark.parametrize(
    ("code", "signature"),
    [
        ("try:\n from ._real import f\nexcept ImportError:\n def f(fallback): ...", "f(real)"),
        ("try:\n from missing import f\nexcept ImportError:\n def f(fallback): ...", "f(fallback)"),
        ("import sys\nif sys.version_info < (3, 12):\n def f(old): ...\nelse:\n def f(new): ...", "f(new)"),
        ("import sys\nif sys.version_info >= (3, 14):\n def f(new): ...\nelse:\n def f(old): ...", "f(old)"),
        ("def g(frame, x): ...\nclass K:\n m = g\nf = K.m", "f(x)"),
        ("class K:\n def m(self, __x): ...\nf = K.m", "f(_K__x)"),
        ("f, g = make()", "f"),
        ("from ._real import f as g\nf = g\n'Said here.'", "f(real)"),
        ("def f(first): ...\ndef f(second): ...", "f(second)"),
        ("def f(wrapped): ...\nf = decorate(f)", "f(wrapped)"),
        ("from . import _real\nf = _real.f", "f(real)"),
        ("if TYPE_CHECKING:\n from ._real import f\ndef __getattr__(name): ...", "f(real)"),
        ("def __getattr__(name):\n from acme import _real\n return getattr(_real, name)", "f(real)"),
        ("from ._real import f\nclass f(f): ...", "f"),
        ("class K:\n def m(self, x): ...\nf = K().m\nk = K()\nf = k.m", "f(x)"),
        ("def f(a: Annotated[int, Doc('Pages of text')] = 1): ...", "f(a: int = 1)"),
    ],
)
def test_the_binding_in_force_answers(project, code, signature):
    project.install({"acme/__init__.py": code, "acme/_real.py": "def f(real): ..."})
    assert project.signature("acme.f").endswith(f"acme.{signature}")


@pytest.mark.parametrize(
    "code",
    [
        "from ._listed import *",
        "def f(): ...\ndel f",
        "if __name__ == '__main__':\n def f(): ...",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n from ._listed import f",
        "from .loop import f",
        "from .loop import *",
    ],
)
def test_a_name_that_cannot_be_imported_is_not_found(project, code):
    listed, loop = "__all__ = ['g']\ndef f(): ...\ndef g(): ...", "from .mod import f\nfrom .mod import *"
    project.install({"acme/__init__.py": "", "acme/mod.py": code, "acme/_listed.py": listed, "acme/loop.py": loop})
    with pytest.raises(NotFoundError):
        project.read("acme.mod.f")


def test_a_stub_describes_a_compiled_module_with_its_overloads(project):
    stub = """
        from typing import Any, overload
        @overload
        def dot(a: int) -> int: ...
        @overload
        def dot(a: str) -> str: ...
    """
    init = "from ._fast import dot\nfrom ._bare import blob"
    binaries = {"acme/_fast.cpython-313-x86_64-linux-gnu.so": b"\0", "acme/_bare.pyd": b"\0"}
    project.install({"acme/__init__.py": init, "acme/_fast.pyi": stub} | binaries)
    assert project.text("acme.dot") == "### `acme.dot(a: int) -> int`\n### `acme.dot(a: str) -> str`"
    assert "no stub describes it" in project.read("acme.blob").note
    with pytest.raises(NotFoundError):
        project.read("acme._fast.Any")


def test_an_implementation_heads_its_overloads(project):
    code = "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a):\n 'Do it.'"
    text = project.install({"acme.py": code}).text("acme.f")
    assert text == "### `acme.f(a)`\n\nDo it.\n\n**Overloads:**\n\n- `f(a: int)`\n- `f(a: str)`"


def test_the_last_of_many_overloads_heads_a_stub_and_a_callable_value_shows_its_call(project):
    overloads = "".join(f"@overload\ndef f(a: {kind}): ...\n" for kind in ("None", "int", "str", "object"))
    project.install({"acme.pyi": f"{overloads}class Op:\n def __call__(self, x): ...\nadd: Final[Op]"})
    assert project.signature("acme.f") == "acme.f(a: object)"
    assert "- `f(a: None)`" in project.text("acme.f")
    assert "- `add(x)`" in project.text("acme.add")


def test_a_stub_overrules_a_standard_name_that_the_code_rebinds(project):
    project.install({"acme.py": "from builtins import bool\nglobals().update(made)", "acme.pyi": "class bool: ..."})
    assert project.read("acme.bool").source == "acme"


def test_a_folder_of_stubs_describes_the_compiled_module_beside_it(project):
    files = {"acme/__init__.py": "from ._core import f", "acme/_core.abi3.so": b"\0"}
    assert project.install(files | {"acme/_core/__init__.pyi": "def f(x): ..."}).signature("acme.f") == "acme.f(x)"


def test_a_stubs_distribution_describes_another(project):
    project.install({"acme/__init__.abi3.so": b"\0"})
    project.install({"acme-stubs/__init__.pyi": "def f(x: int) -> None: ..."}, "types_acme", "9")
    reading = project.read("acme.f")
    assert (reading.content, reading.version) == ("### `acme.f(x: int) -> None`", "1.0")


def test_values_properties_and_accessors_lead_to_their_classes(project):
    code = """
        class Text:
            def upper(self): ...
        class Column:
            str = Accessor("str", Text)
            #: How wide it is.
            width = 3
            def __init__(self, name):
                self.label: Text = name
            @property
            def text(self) -> Text | None: "As text."
            @text.setter
            def text(self, value): ...
        default = Column("a")
    """
    project.install({"acme.py": code})
    for owner in ("Column.str", "Column.text", "Column.label", "default.text"):
        assert project.signature(f"acme.{owner}.upper") == f"acme.{owner}.upper()"
    assert project.text("acme.Column.width") == "### `acme.Column.width = 3`\n\nHow wide it is."
    assert project.text("acme.Column.text") == "### `property acme.Column.text: Text | None`\n\nAs text."


def test_a_dataclass_takes_what_python_says_it_takes(project, monkeypatch):
    code = inspect.cleandoc("""
        from dataclasses import KW_ONLY, dataclass, field
        from typing import ClassVar
        @dataclass
        class Base:
            a: int
            count: ClassVar[int] = 0
            hidden: int = field(init=False, default=0)
        @dataclass
        class Point(Base):
            b: str = 'x'
            _: KW_ONLY
            c: int = 2
    """)
    monkeypatch.setitem(sys.modules, "real", real := types.ModuleType("real"))
    exec(code, vars(real))
    assert dataclasses.is_dataclass(real.Point)
    expected = str(inspect.signature(real.Point)).removesuffix(" -> None")
    assert project.install({"acme.py": code}).signature("acme.Point") == f"class acme.Point{expected}"


@st.composite
def parameter_lists(draw):
    names = iter("abcdefghijkl")
    only, either, keyword = ([next(names) for _ in range(draw(st.integers(0, 3)))] for _ in range(3))
    star = draw(st.sampled_from([["*rest"], ["*"] * bool(keyword)]))
    keyword = [name + draw(st.sampled_from(["", "=1", ": int = -2", "='x'", "=(1,)"])) for name in keyword]
    return ", ".join([*only, *"/" * bool(only), *either, *star, *keyword, *draw(st.sampled_from([[], ["**more"]]))])


@given(parameter_lists())
def test_a_signature_is_the_one_that_python_prints(parameters):
    code, scope = f"def f({parameters}): ...", {}
    exec(code, scope)
    assert extract("m", "m.py", code.encode(), "3.13").bound("f")[0].signature == str(inspect.signature(scope["f"]))


def test_a_miss_suggests_near_names(project):
    project.install({"acme.py": "class Base:\n def request(self): ...\nclass Client(Base): ..."})
    with pytest.raises(NotFoundError, match=r"acme 1\.0 has no .* Did you mean `acme\.Client\.request`\?"):
        project.read("acme.Client.reqest")
    with pytest.raises(NotFoundError, match=r"Did you mean `acme\.Client`\?"):
        project.read("acme.client.request")


def test_a_miss_admits_what_could_not_be_read(project):
    project.install(
        {"acme/__init__.py": "from .bad import f", "acme/bad.py": "def f(:", "acme/lazy.py": "def __getattr__(n): ..."}
    )
    with pytest.raises(NotFoundError, match=r"could not parse .*bad\.py"):
        project.read("acme.f")
    with pytest.raises(NotFoundError, match="may get more members"):
        project.read("acme.lazy.f")


@pytest.mark.parametrize(
    "source",
    [
        b"\xef\xbb\xbfdef f():\r\n    '''Caf\xc3\xa9.'''\r\n",
        b"# coding: latin-1\ndef f():\n\t'Caf\xe9.'\n",
        b"x = '\\d'\ndef f():\n '''Caf\\xe9\\x1b.'''",
    ],
)
def test_source_files_are_read_as_python_reads_them(project, source, recwarn):
    assert project.install({"acme.py": source}).text("acme.f") == "### `acme.f()`\n\nCafé."


def test_a_very_long_chain_of_bases_is_an_answer_or_a_message(project):
    code = "class C0:\n def f(self): ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1500))
    project.install({"acme.py": code})
    with pytest.raises(NotFoundError, match="too many"):
        project.read("acme.C1500.f")


def test_numpy_docstrings_are_taken_from_where_it_keeps_them(project):
    docs = '''
        add_newdoc('numpy._core.multiarray', 'zeros',
            """
            zeros(shape)
            --

            zeros(shape, dtype=None)

            Make an empty array.
            """)
    '''
    files = {
        "numpy/__init__.py": "",
        "numpy/__init__.pyi": "def zeros(shape): ...",
        "numpy/_core/_add_newdocs.py": docs,
    }
    assert (
        project.install(files, "numpy").text("numpy.zeros")
        == "### `numpy.zeros(shape, dtype=None)`\n\nMake an empty array."
    )


def test_methods_that_a_class_decorator_assigns_are_members(project):
    tools = '''
        def storable(*args, path=None):
            def decorate(cls):
                def take_apart(obj, deep=False):
                    """Take it apart."""
                def unused(obj): ...
                cls.deconstruct = take_apart
                if path:
                    cls.sometimes = unused
                return cls
            return decorate
    '''
    classes = (
        "from . import tools\n@tools.storable(path='x')\nclass Base: ...\nclass Child(Base): ...\nclass Plain: ..."
    )
    project.install({"acme/__init__.py": classes, "acme/tools.py": tools})
    reading = project.read("acme.Child.deconstruct")
    assert reading.content == "### `acme.Child.deconstruct(deep=False)`\n\nTake it apart."
    assert "tools.py:4`" in reading.note
    assert "`deconstruct`" in project.text("acme.Base")
    assert "@" not in project.text("acme.tools")
    for name in ("acme.Child.sometimes", "acme.Child.unused", "acme.Plain.deconstruct", "acme.tools.@storable"):
        with pytest.raises(NotFoundError):
            project.read(name)


def test_a_base_from_typing_has_the_members_of_the_class_it_stands_for(project):
    project.install({"acme.py": "from typing import Dict\nclass Bag(Dict[str, int]): ..."})
    assert "dict.keys" in project.text("acme.Bag.keys")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Box.lid", "class Meta(type): ...\nclass Root(metaclass=Meta): ...\nclass Box(Root): ..."),
        ("Box.lid", "def fill(cls): return cls\n@fill\nclass Box: ..."),
        ("Box.lid", "class Box:\n    def __new__(cls): return make()"),
        ("Box.lid", "class Box:\n    def close(self):\n        self.lid = 1"),
        ("Box.lid", "class Box: ...\nBox.lid = 1"),
        ("Box.lid", "class Box: ...\nfor name in NAMES:\n    setattr(Box, name, 1)"),
        ("lid", "globals().update(NAMES)"),
        ("lid", "from _compiled import *"),
    ],
)
def test_a_member_that_running_code_may_add_is_not_denied(project, name, code):
    project.install({"acme.py": code, "_compiled.so": b""})
    with pytest.raises(NotFoundError, match="may get more members"):
        project.read(f"acme.{name}")


def test_a_member_that_a_package_gives_its_module_is_not_denied(project):
    project.install({"acme/__init__.py": "from . import base\nbase.lid = 1", "acme/base.py": ""})
    with pytest.raises(NotFoundError, match="may get more members"):
        project.read("acme.base.lid")


@pytest.mark.parametrize("name", ["acme.lid", "acme.Box.lid"])
def test_a_member_that_nothing_can_add_is_denied(project, name):
    code = "import abc, dataclasses\n@dataclasses.dataclass\nclass Box(metaclass=abc.ABCMeta):\n    size: int"
    with pytest.raises(NotFoundError, match="has no"):
        project.install({"acme.py": code}).read(name)


def test_a_source_with_a_thousand_parts_is_unknown(project):
    with pytest.raises(StdloreError, match="source"):
        project.install({"acme.py": ""}).titles("box", source="acme" + ".a" * 900)


def test_a_customary_nickname_is_answered_with_the_whole_name(project, make_docset):
    make_docset({"index": "<h1>Python</h1><p>The manual.</p>"})
    with pytest.raises(NotFoundError, match="No module `np`"):
        project.read("np.array")
    project.install({"numpy.py": "def array(): ..."}, "numpy")
    with pytest.raises(NotFoundError, match=r"ask for `numpy\.array`"):
        project.read("np.array")


def test_a_link_into_the_packages_own_site_leaves_only_its_text(project):
    project.install({"acme.py": 'def f():\n    """See [Streams][0].\n\n    [0]: /start#streams\n    """'})
    assert project.text("acme.f") == "### `acme.f()`\n\nSee Streams."
