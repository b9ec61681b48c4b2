"""benchmarks/soak.py, small."""

import subprocess
import sys
from pathlib import Path

SOAK = Path(__file__).parents[2] / "benchmarks/soak.py"


def test_answers_stay_right_while_files_are_changed_and_damaged(manual_docsets):
    sizes = ["--calls=500", "--http=4", "--stdio=1", "--cases=40", "--pause=0.03", "--seconds=120", "--no-slow-call"]
    done = subprocess.run([sys.executable, SOAK, manual_docsets, *sizes], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "calls: 500\n" in done.stdout
    assert all(fault in done.stdout for fault in ("republish", "remove", "corrupt_cache", "delete_cache"))
