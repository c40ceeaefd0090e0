import _thread
import gc
import json
import threading
from typing import NamedTuple

import pytest

from searchkit.cli import main
from searchkit.kit import choosing


@pytest.fixture(params=["python", "compiled"], scope="session")
def engine(request):
    return request.param


@pytest.fixture
def fixed_types_only(monkeypatch):
    """What Numba refuses is not handed on to the compiler of ordinary Python."""

    def refuse(definition, task, values, refusal):
        raise refusal

    monkeypatch.setattr(choosing, "_packed", refuse)


@pytest.fixture
def ctrl_c_after():
    """Press Ctrl-C in so many seconds.

    Hypothesis has the garbage collector call it, and Python drops an exception in such a call.
    """
    callbacks, gc.callbacks[:] = gc.callbacks.copy(), []
    yield lambda seconds: threading.Timer(seconds, _thread.interrupt_main).start()
    gc.callbacks[:] = callbacks


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def complaint(self):
        """The one line of a command that was refused."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
