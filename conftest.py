"""Settings for the tests and the doctests."""

import gc
import os
import shutil
import signal
import tempfile

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Start from an empty cache, which the workers share, unless `SEARCHKIT_CACHE` names one."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
    gc.set_threshold(50_000)  # compiling makes millions of objects that stay
    os.environ["MPLBACKEND"] = "agg"
    if "SEARCHKIT_CACHE" not in os.environ:
        folder = os.environ["SEARCHKIT_CACHE"] = tempfile.mkdtemp(prefix="searchkit-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder))
