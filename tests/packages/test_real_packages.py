"""A small run of benchmarks/package_coverage.py, on packages from the index."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.outside
def test_real_names_resolve_with_their_real_parameters(tmp_path, monkeypatch):
    monkeypatch.setattr("stdlore.packages.docsets.prepare", lambda package: None)
    packages, environment = ["httpx", "click"], tmp_path / ".venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = next(environment.glob("*/pip3*"))
    subprocess.run([pip, "install", "--quiet", "--no-compile", *packages], check=True)
    coverage = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/package_coverage.py"))
    counts, failures = coverage["score"](tmp_path, coverage["sample"](tmp_path, packages, 300, 1))
    assert counts["names"] == 300
    assert counts["resolved"] >= 0.95 * counts["names"], failures
    assert counts["matched"] >= 0.98 * counts["functions"] > 0, failures
