"""What every benchmark shares: a result row, clocks, and the real data."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One measurement. `peer_value` has the same unit and comes from the same run."""

    task: str
    data: str
    value: float
    #: Seconds ("s") and bytes ("B") are shown in a fitting size; any other unit is shown as it is.
    unit: str = "s"
    target: float | None = None
    peer: str = ""
    peer_value: float | None = None
    higher_is_better: bool = False

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        return self.value >= self.target if self.higher_is_better else self.value <= self.target

    @property
    def advantage(self) -> float | None:
        """How many times better than the peer."""
        if not self.peer_value or not self.value:
            return None
        return self.value / self.peer_value if self.higher_is_better else self.peer_value / self.value


def once(work: Callable[[], object]) -> float:
    """Wall seconds of one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def warm(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall seconds of up to `repeats` calls after a first one. Slow work is repeated less."""
    first = once(work)
    return statistics.median(once(work) for _ in range(max(1, min(repeats, int(5 / first)))))


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int
    output: str


def python(*arguments: str, environment: Mapping[str, str] | None = None) -> Finished:
    """Run Python with these arguments in a new process, and measure its wall time and peak memory (Linux)."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        command, variables = [sys.executable, *arguments], {**os.environ, **(environment or {})}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=variables) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{errors.read()[-2000:]}")
    return Finished(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


@contextmanager
def empty_cache() -> Iterator[Path]:
    """Point WEAKTIE_CACHE at a new folder, so that nothing is read that should be computed."""
    before = os.environ.get("WEAKTIE_CACHE")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WEAKTIE_CACHE"] = folder
        try:
            yield Path(folder)
        finally:
            if before is None:
                del os.environ["WEAKTIE_CACHE"]
            else:
                os.environ["WEAKTIE_CACHE"] = before


def real_data(*parts: str) -> Path:
    """A path in the folder of real networks."""
    if not os.environ.get("WEAKTIE_DATA"):
        raise SystemExit("Set WEAKTIE_DATA to the folder of real networks; docs/performance.md lists them.")
    return Path(os.environ["WEAKTIE_DATA"], *parts).resolve()


def twitter():
    """twitter-1month with its fixed communities, as a Dataset."""
    from weaktie.data import DataOptions, load

    return load("twitter-1month", DataOptions(communities=real_data("twitter-1month", "communities.tsv")))
