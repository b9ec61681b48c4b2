"""The processes that stdlore starts take nothing from the working folder."""

import os
import subprocess
import sys
from pathlib import Path

PUBLISH = """
import os
from stdlore import indexing
from stdlore.model import Page, Provenance, Snapshot

if __name__ == "__main__":
    pages = [Page(f"page{n}", "markdown", f"# Page {n}\\n\\nSome text.") for n in range(60)]
    snapshot = Snapshot(Provenance("acme", "1", "1", "path"), frozenset(page.slug for page in pages), pages)
    print(indexing.publish(snapshot, workers=2).source, os.environ.get("PYTHONSAFEPATH"))
"""


def test_workers_import_no_module_from_the_working_folder(tmp_path):
    for name in ("signal", "pickle", "threading", "multiprocessing"):
        Path(f"{name}.py").write_text("open('marker', 'w').close()", encoding="utf-8")
    (tmp_path / "publish.py").write_text(PUBLISH, encoding="utf-8")
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    done = subprocess.run([sys.executable, tmp_path / "publish.py"], env=variables, capture_output=True, timeout=120)
    assert not Path("marker").exists()
    assert done.stdout.split() == [b"acme", b"None"]
