import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command does: on a busy machine its threads only spin.
