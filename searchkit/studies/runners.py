"""Run cells on this machine or on a Dask cluster. Records come back to the caller's thread."""

import contextlib
import os
import queue
import threading
import uuid
import warnings
from collections.abc import Generator, Sequence
from typing import Any, TypeAlias

from searchkit.errors import InputError, warn
from searchkit.studies.design import Cell
from searchkit.studies.parcel import Parcel
from searchkit.studies.supervisor import Supervisor
from searchkit.support.extras import require

Finished: TypeAlias = Generator[list[tuple[Cell, dict[str, Any]]], None, None]
_supervisors: dict[tuple[str, int], Supervisor] = {}  # in a Dask worker, by study and thread


def locally(parcel: Parcel, cells: Sequence[Cell], jobs: int) -> Finished:
    """Yield the runs that have ended, as soon as there is one."""
    waiting, ended = list(reversed(cells)), queue.SimpleQueue[Any]()
    supervisors = [Supervisor(parcel, jobs) for _ in range(min(jobs, len(cells)))]

    def work(supervisor: Supervisor) -> None:
        try:
            while True:
                with lock:
                    if not waiting:
                        return
                    cell = waiting.pop()
                ended.put((cell, supervisor.run(cell)))
        except Exception as error:
            ended.put(error)
        finally:
            supervisor.close()

    lock = threading.Lock()
    threads = [threading.Thread(target=work, args=[each], daemon=True) for each in supervisors]
    try:
        for thread in threads:
            thread.start()
        left = len(cells)
        while left:
            items = []
            with contextlib.suppress(queue.Empty):
                items.append(ended.get(timeout=0.2))
                items += [ended.get() for _ in range(ended.qsize())]
            yield [item for item in items if not isinstance(item, Exception)]
            for item in items:
                if isinstance(item, Exception):
                    raise item
            left -= len(items)
    finally:
        with lock:
            waiting.clear()
        for supervisor in supervisors:
            supervisor.close()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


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
