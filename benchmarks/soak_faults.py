"""What soak.py does to the servers' files while they answer."""

import contextlib
import random
import shutil
import subprocess
import sys
from collections import Counter
from typing import Any

from stdlore import indexing, settings
from stdlore.errors import StoreError
from stdlore.model import PYTHON, Page, Provenance, Snapshot
from stdlore.store.catalog import Catalog

CHANGING = "changing"


class Faults:
    """`editions` are the states of a changing source, 0 for removed. The first `settled` have come about."""

    def __init__(self, seed: int) -> None:
        self.done: Counter[str] = Counter()
        self.editions, self.settled = [0], 1
        self._chance, self._catalog = random.Random(seed), Catalog()

    def strike(self) -> None:
        faults = [self._republish, self._republish, self._remove, self._corrupt_cache, self._corrupt_cache]
        fault = [*faults, self._delete_cache][self.done.total() % 6]
        fault()
        self.done[fault.__name__.strip("_")] += 1

    def rebuild_manual(self) -> None:
        """By the real command, in a process of its own. The pages are the same, so no answer may change."""
        version = self._chance.choice(self._catalog.shelf(PYTHON)).version
        subprocess.run([sys.executable, "-m", "stdlore", "reindex", version], check=True, stdout=subprocess.DEVNULL)

    def could_answer(self, since: int, answer: dict[str, Any]) -> bool:
        """Whether the answer is true of some state between the call's start, when `settled` was `since`, and now."""
        possible = self.editions[since - 1 :]
        if "refusal" in answer:
            return 0 in possible and CHANGING in answer["refusal"] and "damaged" not in answer["refusal"]
        return any(f"edition {edition} of" in str(answer) for edition in possible)

    def _republish(self) -> None:
        self.editions.append(edition := len(self.editions))
        page = Page("news", "html", f"<h1>News</h1><p>This is edition {edition} of the news.</p>")
        indexing.publish(Snapshot(Provenance(CHANGING, "1", "1", "path"), frozenset({"news"}), [page]), self._catalog)
        self.settled += 1

    def _remove(self) -> None:
        self.editions.append(0)
        try:
            self._catalog.remove(CHANGING)
        except StoreError:  # Windows keeps a file that a server has open, so the last edition lives on.
            self.editions.append(self.editions[-2])
        self.settled = len(self.editions)

    def _delete_cache(self) -> None:
        shutil.rmtree(settings.cache_dir(), ignore_errors=True)

    def _corrupt_cache(self) -> None:
        """In place, as a failing disk would: cut short, or with a few bytes changed."""
        for path in [*settings.cache_dir().rglob("*")]:
            with contextlib.suppress(OSError), path.open("r+b") as file:
                file.seek(self._chance.randrange(path.stat().st_size + 1))
                if self._chance.random() < 0.3:
                    file.truncate()
                else:
                    file.write(bytes(self._chance.choices(b"abcdefghij0123456789", k=4)))
