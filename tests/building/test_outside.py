"""With real programs and their registries: apt's documentation package, and installs by pipx and uvx."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stdlore.build import build_index

pytestmark = pytest.mark.outside

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(not shutil.which("apt-get"), reason="needs apt")
def test_with_no_other_source_apts_package_is_used_and_not_installed(answer, litter):
    before = run("dpkg-query", "--show"), sorted(Path("/var/lib/apt/lists").glob("*"))
    result = build_index()
    built = [item for item in result.versions if item.state == "built"]
    assert result.ok
    assert {item.origin for item in built} == {"system"}
    assert "JSON" in answer(built[0].version, "json.loads")
    assert (run("dpkg-query", "--show"), sorted(Path("/var/lib/apt/lists").glob("*"))) == before
    assert litter() == []


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """A folder with pipx and uvx."""
    folder = tmp_path_factory.mktemp("tools")
    run(sys.executable, "-m", "venv", folder)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", "-q", "pipx", "uv")
    return programs


@pytest.fixture(scope="module", params=["wheel", "git"])
def requirement(request, tools, tmp_path_factory):
    if request.param == "git":
        return f"git+{ROOT.as_uri()}"
    folder = tmp_path_factory.mktemp("wheel")
    run(tools / "python", "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("installer", ["pipx", "uvx"])
def test_an_installed_copy_builds_from_source_and_answers(installer, requirement, tools, git_source, tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env |= {name: str(tmp_path / name) for name in ("PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR", "UV_TOOL_DIR")}
    if installer == "pipx":
        run(tools / "pipx", "install", requirement, env=env)
        stdlore = [tmp_path / "PIPX_BIN_DIR" / "stdlore"]
    else:
        stdlore = [tools / "uvx", "--python", sys.executable, "--from", requirement, "stdlore"]
    assert "| 3.15 | built | 3.15.10 | git |" in run(
        *stdlore, "build-index", "--versions", "3.15", "--from", "git", env=env
    )
    assert "spam.fry(slices, /, *" in run(*stdlore, "lookup", "spam.fry", "--python", "3.15", env=env)
