"""A clock that stands still while the process is suspended."""

import threading
import time

_BEAT_SECONDS = 0.05
_SHORTEST_SUSPENSION = 0.25


class Clock:
    """A thread looks at the time often. Where it could not, and no other thread used the
    processor either, the process was suspended: by a signal, a scheduler or a container."""

    def __init__(self) -> None:
        self.suspended = 0.0
        self.untimed = 0.0  # the seconds of setting up so far
        self._lock = threading.Lock()
        self._wall, self._processor = time.perf_counter(), time.process_time()
        threading.Thread(target=self._beat, daemon=True).start()

    def now(self) -> float:
        with self._lock:
            wall, processor = time.perf_counter(), time.process_time()
            idle = (wall - self._wall) - (processor - self._processor)
            if idle > _SHORTEST_SUSPENSION:
                self.suspended += idle
            self._wall, self._processor = wall, processor
            return wall - self.suspended

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT_SECONDS)
            self.now()
