"""Run cells on this machine or on a Dask cluster. Records come back to the caller's thread."""

import os
import threading
import uuid
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeAlias

from searchkit.errors import InputError, warn
from searchkit.studies.design import Cell
from searchkit.studies.parcel import Parcel
from searchkit.studies.supervisor import Supervisor
from searchkit.support.extras import require

Finished: TypeAlias = Generator[list[tuple[Cell, dict[str, Any]]], None, None]
_AHEAD = 100  # runs in the pool for each job; a wait looks at all of them
_WAKE_SECONDS = 0.2  # a signal that another thread receives does not end a wait
_supervisors: dict[tuple[str, int], Supervisor] = {}  # in a Dask worker, by study and thread


def locally(parcel: Parcel, cells: Sequence[Cell], jobs: int) -> Finished:
    """Yield the runs that have ended, as soon as there is one."""
    supervisors = [Supervisor(parcel, jobs) for _ in range(min(jobs, len(cells)))]
    idle = supervisors.copy()

    def run(cell: Cell) -> tuple[Cell, dict[str, Any]]:
        supervisor = idle.pop()  # there is one for each thread
        try:
            return cell, supervisor.run(cell)
        finally:
            idle.append(supervisor)

    pool, waiting = ThreadPoolExecutor(len(supervisors)), iter(cells)
    try:
        futures = [pool.submit(run, cell) for cell in islice(waiting, _AHEAD * jobs)]
        while futures:
            done = wait(futures, _WAKE_SECONDS, FIRST_COMPLETED).done
            yield [each.result() for each in futures if each in done and not each.exception()]
            for each in done:
                each.result()  # an error is raised once the runs beside it are stored
            futures = [each for each in futures if each not in done]
            futures += [pool.submit(run, cell) for cell in islice(waiting, len(done))]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for supervisor in supervisors:
            supervisor.close()
        pool.shutdown()


def on_cluster(parcel: Parcel, cells: Sequence[Cell], scheduler: str) -> Finished:
    """Dask cannot cancel a task, so each of its threads supervises a process, as ours do."""
    distributed, token = require("distributed", "a scheduler"), uuid.uuid4().hex
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the scheduler at {scheduler}: {error}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task, and not scattered data, so that Dask can make it again if its worker dies.
        shared = client.submit(_same, _Sealed(parcel), key=f"study-{token}")
        futures = client.map(
            _run, [_Sealed(cell) for cell in cells], parcel=shared, token=token, pure=False
        )
        cell_of, lost = dict(zip(futures, cells, strict=True)), 0
        try:
            for batch in distributed.as_completed(futures, loop=client.loop).batches():
                records = []
                for future in batch:
                    try:
                        records.append((cell_of.pop(future), future.result()))
                    except distributed.KilledWorker:
                        lost += 1
                    future.release()
                yield records
        finally:
            client.cancel(list(cell_of))
            client.run(_close, token, on_error="ignore")
    if lost:
        warn(f"{lost:,} runs were lost with their workers; run the study again to do them")


class _Sealed:
    """Keeps Dask from looking for tasks inside a value."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _same(value: _Sealed) -> _Sealed:
    return value


def _run(cell: _Sealed, parcel: _Sealed, token: str) -> dict[str, Any]:
    key = token, threading.get_ident()
    if key not in _supervisors:
        _supervisors[key] = Supervisor(parcel.value, os.cpu_count() or 1)
    return _supervisors[key].run(cell.value)


def _close(token: str) -> None:
    for key in [key for key in _supervisors if key[0] == token]:
        _supervisors.pop(key).close()
