"""Running cells on a Dask cluster. Workers need weaktie installed, but neither the data files nor a shared disk."""

import warnings
from collections.abc import Iterable, Iterator

import pandas as pd

from weaktie import progress
from weaktie.dataset import Dataset
from weaktie.errors import InputError
from weaktie.study.cells import Task, cell_table, reason

CONNECT_SECONDS = 10


def _delivered(dataset: Dataset) -> Dataset:
    return dataset


def on_cluster(tasks: Iterable[Task], scheduler: str) -> Iterator[tuple[Task, pd.DataFrame | str]]:
    """Each task with its table or the reason that it failed, as they finish."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError(
            '--scheduler needs the cluster extra. In weaktie\'s folder, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Start one with: dask scheduler") from None
    with client, warnings.catch_warnings():
        if not client.nthreads():
            progress.report(f"Waiting for a worker. Start one with: dask worker {scheduler}", notice=True)
        # A dataset travels as a task rather than by `scatter`, so that it outlives the worker that holds it.
        warnings.filterwarnings("ignore", "Sending large graph")
        sent, running = {}, {}
        for task in tasks:
            fingerprint = task.dataset.fingerprint
            if fingerprint not in sent:
                sent[fingerprint] = client.submit(_delivered, task.dataset, pure=False)
            running[client.submit(cell_table, task.cell, sent[fingerprint], pure=False)] = task
        for future in as_completed(running, loop=client.loop):
            try:
                result = future.result()
            except Exception as error:
                result = reason(error)
            yield running[future], result
