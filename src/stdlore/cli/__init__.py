"""The command line: arguments in, one library call, result out."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Imports make many objects and no garbage, and collecting meanwhile is a tenth of a short command's time.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)  # Spares the collection at exit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads only spin on work of our size.
    from stdlore.cli.app import run

    run(sys.argv[1:])
