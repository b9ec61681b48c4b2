"""Debian's documentation packages, measured by benchmarks/reader_fidelity.py."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "reader_fidelity.py"


@pytest.mark.outside
@pytest.mark.skipif(not shutil.which("apt-get"), reason="needs Debian's packages")
@pytest.mark.parametrize("package", ["python-requests-doc", "python-django-doc", "mkdocs-doc", "postgresql-doc-15"])
def test_names_signatures_and_code_survive_and_navigation_does_not(package, tmp_path):
    subprocess.run(["apt-get", "download", package], cwd=tmp_path, check=True, capture_output=True)
    subprocess.run(["dpkg", "-x", next(tmp_path.glob("*.deb")), tmp_path / "root"], check=True)
    checks = runpy.run_path(str(BENCHMARK))["measure"](next(tmp_path.glob("root/usr/share/doc/*/html")))
    failed = {name: [case for passed, case in cases if not passed] for name, cases in checks.items()}
    assert len(checks["code"]) > 100
    assert failed["code"] == failed["free of navigation"] == []
    assert all(len(failed[name]) <= 0.01 * len(cases) for name, cases in checks.items()), failed
