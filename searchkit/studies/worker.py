"""The process in which a study's runs take place. It reads orders and writes messages, pickled."""

import os
import pickle
import sys
import threading
import time
from typing import Any, BinaryIO

SETTING_UP, SEARCHING, DONE, REFUSED = range(4)


class _Clock:
    """Tells the supervisor when the clock of the search stops and goes on."""

    def __init__(self, messages: BinaryIO) -> None:
        self.messages, self.depth = messages, 0
        self.began = self.untimed = 0.0

    def send(self, kind: int, content: Any = None) -> None:
        pickle.dump((kind, content), self.messages)
        self.messages.flush()

    def __call__(self, is_setting_up: bool) -> None:
        self.depth += 1 if is_setting_up else -1
        if is_setting_up and self.depth == 1:
            self.began = time.perf_counter()
            self.send(SETTING_UP)
        elif self.depth == 0:
            self.untimed += time.perf_counter() - self.began
            self.send(SEARCHING)


def _end_with(supervisor: int) -> None:
    import psutil

    try:
        parent = psutil.Process(supervisor)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def main() -> None:
    # Users' code may print or read, so the pipes move out of its way.
    orders, clock = os.fdopen(os.dup(0), "rb"), _Clock(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    supervisor, paths, packed, max_memory = pickle.load(orders)
    threading.Thread(target=_end_with, args=[supervisor], daemon=True).start()
    sys.path[:0] = [path for path in paths if path not in sys.path]
    try:
        design = pickle.loads(packed)
    except Exception as error:
        clock.send(REFUSED, f"{type(error).__name__}: {error}")
        return
    from searchkit.progress import stopwatch

    stopwatch.set(clock)
    clock.send(DONE)
    while orders.peek(1):
        record = design.run(pickle.load(orders), max_memory, lambda: clock.untimed)
        sys.stdout.flush()
        clock.send(DONE, record)
