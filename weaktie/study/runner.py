"""Running a study's cells, and keeping each one as it finishes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from weaktie import progress
from weaktie.data import read, split
from weaktie.errors import InputError
from weaktie.loaded import fetch
from weaktie.study.cells import Task, cell_table, reason
from weaktie.study.cluster import on_cluster
from weaktie.study.plan import Cell, Source, read_plan
from weaktie.study.table import read_table, write_table


@dataclass
class Study:
    """A study's finished and failed cells."""

    out: Path
    cells: list[Cell]
    finished: dict[Cell, pd.DataFrame] = field(default_factory=dict)
    #: The reason for each.
    failed: dict[Cell, str] = field(default_factory=dict)
    #: How many cells an earlier run had finished.
    resumed: int = 0

    @property
    def table(self) -> pd.DataFrame:
        """The finished cells' rows, in the order of the study file."""
        parts = [self.finished[cell] for cell in self.cells if cell in self.finished]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()

    @property
    def folder(self) -> Path:
        return self.out.with_name(f"{self.out.name}.cells")

    def part(self, task: Task) -> Path:
        return self.folder / f"{task.key}.parquet"

    def report(self) -> None:
        progress.report("Running cells", len(self.finished) + len(self.failed), len(self.cells))


def run_study(file: str | Path, out: str | Path | None = None, scheduler: str | None = None) -> Study:
    """Run what is left of the study in `file`, and write its table to `out`: NAME.parquet here, by default."""
    sources = read_plan(Path(file))
    target = Path(out or f"{Path(file).stem}.parquet")
    if target.suffix != ".parquet":
        raise InputError(f"A study's table is a Parquet file, so {target} must end in .parquet.")
    if target.exists():
        try:
            read_table(target)
        except InputError:
            raise InputError(f"{target} exists and is not a study's table. Choose another name with --out.") from None
    study = Study(target, [cell for source in sources for cell in source.cells])
    try:
        study.folder.mkdir(exist_ok=True)
        tasks = _unfinished(sources, study)
        for task, result in on_cluster(tasks, scheduler) if scheduler else _here(tasks):
            if isinstance(result, str):
                study.failed[task.cell] = result
            else:
                write_table(result, study.part(task))
                study.failed.pop(task.cell, None)
                study.finished[task.cell] = read_table(study.part(task))
            study.report()
        if study.finished:
            write_table(study.table, target)
    except OSError as error:
        raise InputError(f"{target} could not be written: {error.strerror or error}.") from None
    return study


def _unfinished(sources: list[Source], study: Study) -> Iterator[Task]:
    """The tasks that no earlier run finished. Each file is read once, and split once for each seed."""
    for source in sources:
        try:
            fetch(source.data)
            records = read(source.data, source.options)
            for seed in dict.fromkeys(cell.seed for cell in source.cells):
                dataset = split(records, source.options.but(seed=seed))
                for task in (Task(cell, dataset) for cell in source.cells if cell.seed == seed):
                    with suppress(InputError):  # missing or damaged
                        study.finished[task.cell] = read_table(study.part(task))
                        study.resumed += 1
                    study.report()
                    if task.cell not in study.finished:
                        yield task
        except InputError as error:
            study.failed |= {cell: str(error) for cell in source.cells if cell not in study.finished}


def _here(tasks: Iterable[Task]) -> Iterator[tuple[Task, pd.DataFrame | str]]:
    """One cell after another: each already uses every core."""
    for task in tasks:
        try:
            with progress.listen(None):
                result: pd.DataFrame | str = cell_table(task.cell, task.dataset)
        except Exception as error:
            result = reason(error)
        yield task, result
