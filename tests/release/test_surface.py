"""What was released stays. A line of `surface.txt` may only gain an argument with a default."""

import importlib
import inspect

import surface


def test_the_public_names_and_flags_are_those_that_are_listed():
    listed, found = set(surface.LISTED.read_text().splitlines()), set(surface.surface())
    assert sorted(listed - found) == [], "these were promised"
    assert sorted(found - listed) == [], "list these with `python tests/surface.py`, or hide them"


def test_every_public_function_and_class_has_a_docstring():
    modules = map(importlib.import_module, surface.MODULES)
    values = [getattr(module, name) for module in modules for name in module.__all__]
    named = [value for value in values if inspect.isfunction(value) or inspect.isclass(value)]
    assert [value.__qualname__ for value in named if not value.__doc__] == []
