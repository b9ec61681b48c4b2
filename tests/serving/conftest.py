import contextlib
import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def start_server():
    """`with start_server(home, NAME="value") as url:` runs `stdlore serve --http` on a free port."""

    @contextlib.contextmanager
    def start(home, *arguments, **settings):
        command = [sys.executable, "-m", "stdlore", "serve", "--http", "--port", "0", *arguments]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("STDLORE_")}
        environment |= {"STDLORE_HOME": str(home), "STDLORE_OFFLINE": "1", **settings}
        with subprocess.Popen(command, env=environment, cwd=home, stderr=subprocess.PIPE, encoding="utf-8") as process:
            try:
                yield process.stderr.readline().split()[-1]
            finally:
                process.terminate()
                assert "Traceback" not in process.communicate(timeout=30)[1]

    return start
