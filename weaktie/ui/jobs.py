"""Work on other threads: computed once however many visitors want it, and stopped when none does."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from weaktie import progress
from weaktie.progress import Cancelled, Progress

#: "now" starts at once. "queue" waits its turn, one job at a time. "idle" is a generator that steps in each lull.
Lane = Literal["now", "queue", "idle"]

#: Seconds without a look after which a watcher has left. Browsers slow a hidden tab to one look a minute.
PATIENCE = 90.0
#: Seconds of calm that count as a lull, and the longest that an idle step waits for one.
LULL, LONGEST_WAIT = 0.4, 1.0
#: A queued job pauses for up to this long while pages are drawn. If that was not enough, it runs on for as long.
GIVE_WAY = 0.3

_lock = threading.Lock()
_idle_step = threading.Lock()
_running: dict[Hashable, "Job"] = {}
_last_request = 0.0


class Job:
    """One piece of work and how far it is. If the work is a generator, `parts` grows as it yields."""

    def __init__(self, key: Hashable, lane: Lane) -> None:
        self.key, self.lane = key, lane
        self.progress: Progress | None = None
        #: The losses reported so far, by step.
        self.losses: dict[str, list[float]] = {}
        self.parts: list[Any] = []
        self.value: Any = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self._watchers: dict[Hashable, float] = {}
        self._free_until = 0.0

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    @property
    def ahead(self) -> int:
        """How many jobs stand before this one in the queue."""
        with _lock:
            queue = [job for job in _running.values() if job.lane == "queue"]
        return queue.index(self) if self in queue else 0

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value

    def watch(self, watcher: Hashable) -> None:
        self._watchers[watcher] = time.monotonic()

    def leave(self, watcher: Hashable) -> None:
        self._watchers.pop(watcher, None)

    def _check(self) -> None:
        if time.monotonic() - max(self._watchers.copy().values(), default=-PATIENCE) >= PATIENCE:
            raise Cancelled

    def _hear(self, step: Progress) -> None:
        self._check()
        self.progress = step
        if self.lane == "queue" and time.monotonic() > self._free_until and _wait_for_lull(GIVE_WAY / 2, GIVE_WAY):
            self._free_until = time.monotonic() + GIVE_WAY
        if step.loss is not None:
            self.losses.setdefault(step.label, []).append(step.loss)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        self._check()
        if self.lane != "idle":
            yield
            return
        _wait_for_lull(LULL, LONGEST_WAIT)
        with _idle_step:
            yield

    def _collect(self, steps: Iterator[Any]) -> list[Any]:
        while True:
            with self._turn():
                try:
                    self.parts.append(next(steps))
                except StopIteration:
                    return self.parts

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            while self.ahead:
                self._check()
                time.sleep(0.1)
            with progress.listen(self._hear):
                value = work()
                self.value = self._collect(value) if isinstance(value, Iterator) else value
        except Exception as error:  # raised again for whoever asks for the result
            self.error = error
        finally:
            if self.lane == "now":
                note_request()
            with _lock:
                del _running[self.key]
                self.finished.set()


def start(key: Hashable, work: Callable[[], Any], watcher: Hashable, lane: Lane = "now") -> Job:
    """The running job with this key, or else a new one."""
    with _lock:
        new = key not in _running
        job = _running.setdefault(key, Job(key, lane))
        job.watch(watcher)
    if new:
        threading.Thread(target=job._run, args=(work,), daemon=True).start()
    return job


def note_request() -> None:
    """Ask idle work to hold back, because a visitor is waiting for a page."""
    global _last_request
    _last_request = time.monotonic()


def _wait_for_lull(calm: float, longest: float) -> bool:
    """Wait until no visitor has waited for `calm` seconds, and say whether `longest` seconds ran out first."""
    latest = time.monotonic() + longest
    while (now := time.monotonic()) < latest:
        with _lock:
            if now - _last_request >= calm and all(job.lane != "now" for job in _running.values()):
                return False
        time.sleep(0.02)
    return True
