"""What commands print. Results go to standard output; progress and notes go to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from weaktie import progress

#: Names come from users' files, and a control character in one could rewrite the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def _text(value: object) -> str:
    return str(value).translate(_CONTROLS)


def say(*lines: str) -> None:
    print(*map(_text, lines), sep="\n")


def notes(lines: Iterable[str]) -> None:
    for line in dict.fromkeys(lines):
        print("Note:", _text(line), file=sys.stderr)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Print aligned columns, the first `left` of them flush left. Nothing is cut to fit the terminal."""
    cells = [[_text(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["─" * width for width in widths])
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (cell + gap if at < left else gap + cell for at, (cell, gap) in enumerate(zip(row, gaps, strict=True)))
        print("  ".join(padded).rstrip())


@contextmanager
def working() -> Iterator[None]:
    """Show the enclosed work's progress: a bar on a terminal, and otherwise a line every few seconds."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    label, last_line = "", time.monotonic()

    def show(step: progress.Progress) -> None:
        nonlocal label, last_line
        text = _text(step.label) + ("" if step.loss is None else f", loss {step.loss:.4f}")
        if step.label != label:
            for old in bar.task_ids:
                bar.remove_task(old)
            bar.add_task(text, total=step.total or None)
        bar.update(bar.task_ids[0], description=text, completed=step.done)
        if step.notice or (not console.is_terminal and time.monotonic() - last_line > 5):
            print(text + (f": {step.done / step.total:.0%}" if step.total else ""), file=sys.stderr)
            last_line = time.monotonic()
        label = step.label

    # Whatever a library prints meanwhile must not end up in the JSON.
    with redirect_stdout(sys.stderr), bar, progress.listen(show):
        yield
