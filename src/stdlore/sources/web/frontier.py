"""The addresses that a crawl has yet to take, in a fixed order, with the next few being fetched ahead."""

import itertools
from collections import deque
from collections.abc import Callable
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import NamedTuple

from stdlore.sources.web.visits import Visit

_AHEAD = 48
_TICK_SECONDS = 0.2


class Step(NamedTuple):
    url: str
    depth: int
    hops: int = 0
    """The redirects that led here."""
    after_duplicate: bool = False
    original: str = ""
    """The page that this Markdown twin stands in for."""


class Frontier:
    """Pages are taken in the queue's order however they arrive, so that every run gives the same docset."""

    def __init__(self, visit: Callable[[Step], Visit], concurrency: int) -> None:
        self.queue: deque[Step] = deque()
        self._visit = visit
        self._pool = ThreadPool(concurrency)  # Its threads are daemons, so a page that hangs cannot delay an exit.
        self._started: dict[Step, AsyncResult[Visit]] = {}

    def take(self, room: int, tick: Callable[[], None]) -> tuple[Step, Visit]:
        """The next page. No more than `room` are fetched ahead, and `tick` is called while it is awaited."""
        for step in itertools.islice(self.queue, min(room, _AHEAD)):
            if step not in self._started:
                self._started[step] = self._pool.apply_async(self._visit, [step])
        result = self._started[self.queue[0]]
        while not result.ready():
            result.wait(_TICK_SECONDS)
            tick()
        step = self.queue.popleft()
        return step, self._started.pop(step).get()

    def close(self) -> None:
        self._pool.terminate()
