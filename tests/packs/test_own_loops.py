"""What the toolkit gives to a search or a builder with a loop of its own."""

import _thread
import math
import threading
import time

import numpy as np
import pytest

import searchkit as sk
from searchkit import toolkit
from searchkit.toolkit import checked_result

LINE = sk.problem(0, lambda n: [("step", n + 1), ("jump", n + 3)], goal=3)


@pytest.mark.parametrize(
    ("states", "bound", "expected"),
    [
        ([0, 3], 1, ("solved", True, 1)),
        ([0, 1, 2, 3], 1, ("solved", False, 1)),
        ([0, 3], 0, ("solved", False, 0)),
        (None, 2, ("gave_up", False, 2)),
        (None, 0, ("gave_up", False, 0)),
        (None, math.inf, ("no_path", False, math.inf)),
    ],
)
def test_a_result_claims_what_its_bound_proves(states, bound, expected):
    result = checked_result(LINE, states, None, sk.Stats(), bound)
    assert (result.status, result.optimal, result.lower_bound) == expected


def test_a_claim_with_no_bound_is_kept_with_a_warning():
    with pytest.warns(sk.SearchWarning, match="'optimal' with no proof"):
        assert checked_result(LINE, [0, 1, 2, 3], 3, sk.Stats()).optimal
    with pytest.warns(sk.SearchWarning, match="'no_path' with no proof"):
        assert checked_result(LINE, None, None, sk.Stats()).status == "no_path"


@pytest.mark.parametrize("states", [[0, 3], None])
def test_a_result_names_the_engine_that_ran(states):
    given = LINE, states, None, sk.Stats(), 1
    assert checked_result(*given).engine == "python"
    assert checked_result(*given, engine="compiled").engine == "compiled"
    with pytest.raises(sk.InputError, match="engine"):
        checked_result(*given, engine="auto")


@pytest.mark.parametrize(
    ("states", "fault"),
    [([2, 3], "not a start"), ([], "empty"), ([0, 1], "not a goal"), ([0, 1, 2, 3], "costs 3")],
)
def test_a_wrong_path_is_refused(states, fault):
    with pytest.raises(sk.InputError, match=fault):
        checked_result(LINE, states, 1, sk.Stats(), 1)


def test_a_problem_may_have_only_starts():
    problem = sk.problem(0, LINE.successors, goal=3)
    del problem.start
    problem.starts = 5, 2
    assert checked_result(problem, [2, 3], 1, sk.Stats(), 1).optimal
    assert checked_result(problem, None, None, sk.Stats(), 0).closest == (5,)


@toolkit.native
def arrays_in_the_end(flags):
    flags[0] = 1
    while not flags[1]:
        flags[2 + flags[0]] += 1  # it might write the flag, so that is read again
    return np.zeros(1), np.zeros(2), np.zeros(3)


def test_ctrl_c_while_arrays_are_returned_is_a_keyboard_interrupt(ctrl_c_after):
    arrays_in_the_end(np.ones(4, int))
    flags = np.zeros(4, int)

    def press():
        while not flags[0]:
            time.sleep(0.001)
        _thread.interrupt_main()
        flags[1] = 1

    threading.Thread(target=press).start()
    with pytest.raises(KeyboardInterrupt):
        arrays_in_the_end(flags)


def test_ctrl_c_cuts_the_turns_of_threads_short(ctrl_c_after, monkeypatch):
    monkeypatch.setattr("searchkit.support.threads._TURN_SECONDS", 60)
    finished = []

    def job():
        for _ in range(500):
            yield time.sleep(0.01)
        finished.append(True)

    with toolkit.settings({"threads": 2}), pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.05)
        list(toolkit.side_by_side([job(), job()]))
    assert not finished
