"""The installed typeshed, checked against facts that are fixed for good and against the running interpreter."""

import importlib
import inspect
import sys

import pytest

from stdlore.stubs import typeshed, worlds

RUNNING = "{}.{}".format(*sys.version_info)


def lifetime(name):
    found = [version for version in worlds.versions(typeshed().find(name).where) if version != "3.15"]
    return f"{found[0]}-{found[-1]}"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("len", "3.10-3.14"),
        ("imp.find_module", "3.10-3.11"),
        ("wsgiref.types", "3.11-3.14"),
        ("string.templatelib.Template", "3.14-3.14"),
        ("asyncio.TaskGroup.create_task", "3.11-3.14"),
        ("os.path.isjunction", "3.12-3.14"),
        ("unittest.TestCase.assertEquals", "3.10-3.11"),
        ("pathlib.PosixPath.with_segments", "3.12-3.14"),
        ("sys.flags.safe_path", "3.11-3.14"),
        ("sys.monitoring.events.CALL", "3.12-3.14"),
        ("memoryview.index", "3.14-3.14"),
    ],
)
def test_lifetimes(name, expected):
    assert lifetime(name) == expected


@pytest.mark.parametrize(
    "name",
    ["", ".", "os.", "os.nope", "os.sys", "collections.Mapping", "_typeshed", "../os", "os.*", "int" + ".real" * 9],
)
def test_what_is_not_a_name_of_the_library(name):
    assert typeshed().find(name) is None


@pytest.mark.parametrize(
    ("name", "defined"),
    [
        ("pathlib.Path.with_suffix", "pathlib.PurePath.with_suffix"),
        ("asyncio.gather", "asyncio.tasks.gather"),
        ("os.path.join", "posixpath.join"),
        ("os.error", "builtins.OSError"),
        ("random.sample", "random.Random.sample"),
    ],
)
def test_defining_names(name, defined):
    assert typeshed().find(name).name == defined


@pytest.mark.parametrize(
    ("name", "cls"),
    [
        ("pathlib.Path.with_suffix", "pathlib.Path"),
        ("re.match", "re.Match"),
        ("datetime.UTC", "datetime.timezone"),
        ("tarfile.open", "tarfile.TarFile"),
        ("open", None),
        ("json.loads", None),
        ("asyncio.open_connection", None),
    ],
)
def test_value_types(name, cls):
    found = typeshed().find(name).value_type()
    assert (found and found.name) == cls


@pytest.mark.parametrize(
    ("name", "keyword", "first"),
    [("shutil.rmtree", "onexc", "3.12"), ("itertools.batched", "strict", "3.13"), ("json.loads", "**", "3.10")],
)
def test_keywords(name, keyword, first):
    assert worlds.versions(typeshed().find(name).parameters()[keyword])[0] == first


def test_signatures_mark_how_arguments_are_passed():
    assert typeshed().find("len").signature("3.13") == "(obj, /)"
    assert typeshed().find("len").parameters() == {}
    assert typeshed().find("pathlib.PurePath.relative_to").signature("3.14") == "(other, *, walk_up=False)"


def test_a_result_may_differ_by_version():
    function = typeshed().find("importlib.metadata.entry_points")
    result = function.result([overload for overload in function.overloads if not overload.parameters])
    assert result.names == ["importlib.metadata.SelectableGroups"]
    assert function.value_type() is None


def test_item_types():
    assert typeshed().find("pathlib.PosixPath.iterdir").item_type().name == "pathlib.PosixPath"
    assert typeshed().find("sys.argv").item_type().name == "builtins.str"
    assert typeshed().find("len").item_type() is None


def test_platforms():
    assert worlds.platforms(typeshed().find("os.fork").where) == ["linux", "darwin"]


def test_a_deprecated_overload_does_not_deprecate_the_function():
    assert typeshed().find("datetime.datetime.utcnow").deprecation("3.13")
    assert typeshed().find("shutil.rmtree").deprecation("3.13") is None


def test_open_classes():
    found = {name: typeshed().find(name).is_open for name in ("argparse.Namespace", "unittest.mock.Mock", "list")}
    assert found == {"argparse.Namespace": True, "unittest.mock.Mock": True, "list": False}


def test_method_resolution_order_and_metaclass():
    names = [cls.name for cls in typeshed().find("enum.IntFlag").within(worlds.of_version("3.13")).mro()]
    assert names == ["enum.IntFlag", "builtins.int", "enum.ReprEnum", "enum.Flag", "enum.Enum", "builtins.object"]
    assert typeshed().find("enum.IntFlag").metaclass().member("__members__")


@pytest.mark.parametrize("module", ["asyncio", "json", "pathlib", "shutil", "collections.abc"])
def test_exports_of_the_running_interpreter_are_members(module):
    members = typeshed().module(module).members()
    real = importlib.import_module(module)
    wanted = [name for name in real.__all__ if inspect.isclass(getattr(real, name)) and not name.startswith("_")]
    assert wanted
    assert [name for name in wanted if name not in members or not members[name].exists(RUNNING)] == []
