"""What the verbs need from a pack, and how they find one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import attrs
import click

from searchkit.cli import own_code
from searchkit.errors import InputError, brief, unknown
from searchkit.heuristic import HeuristicLike
from searchkit.problem import Cost, Problem
from searchkit.result import Result

ENTRY_POINTS = "searchkit.packs"


@attrs.frozen
class Instance:
    """A problem with a name for reports, and the optimal cost that its source gives, if any."""

    name: str
    problem: Problem
    expected: Cost | None = None


@attrs.frozen
class Plan:
    """How to solve: the names of a search, a heuristic (None: the problem's own) and an engine."""

    algorithm: str = "astar"
    heuristic: str | None = None
    engine: str = "auto"


class Pack(ABC):
    """One kind of problem on the command line. The docstring is the help, INPUT included.

    Attributes:
        options: Click options. Their values are the keyword arguments of the constructor.
        searches: The pack's own searches, by the names that `-a` takes.
    """

    options: ClassVar[Sequence[click.Option]] = ()
    searches: ClassVar[Mapping[str, Callable[..., Result]]] = {}

    @abstractmethod
    def read(self, source: str) -> Sequence[Instance]:
        """The instances that INPUT stands for."""

    def plan(self, instances: Sequence[Instance]) -> Plan:
        """What answers soonest. It is used when the user names no search and no heuristic."""
        return Plan()

    def algorithm(self, instances: Sequence[Instance]) -> str:
        """The search for a user who names only a heuristic."""
        return "astar"

    def heuristic(self, name: str) -> HeuristicLike:
        """What `-H` means. By default the problem looks the name up."""
        return name

    def show(self, problem: Problem, result: Result) -> str:
        """The solution of a single instance, or why it has none."""
        if result.path is None or result.actions is None:
            return ""
        steps = zip(("start", *map(str, result.actions)), result.path, strict=True)
        return "\n".join(f"  {action}: {state}" for action, state in steps)

    def show_in_row(self, problem: Problem, result: Result) -> str:
        """The solution in a few words, for a list of many instances."""
        return ""


class OwnProblems(Pack):
    """Your own problem: a name for an sk.Problem, a list or dict of them, or a function or class
    that makes one."""

    def read(self, source: str) -> Sequence[Instance]:
        found = own_code.load(source)
        if callable(found) and not isinstance(found, Problem):
            found = found()
        name = source.rpartition(":")[2]
        if isinstance(found, list | tuple):
            found = {f"{name}[{number}]": item for number, item in enumerate(found)}
        named = found if isinstance(found, Mapping) else {name: found}
        for key, problem in named.items():
            if not isinstance(problem, Problem):
                raise InputError(f"{key} is {brief(problem)}, not an sk.Problem")
        return [Instance(str(key), problem) for key, problem in named.items()]


class Verb(click.Group):
    """`searchkit VERB PACK INPUT`. A pack is imported only when it is named.

    `action` is called with the pack, its instances and the values of the verb's options.
    """

    def __init__(self, action: Callable[..., int], options: Sequence[click.Option]) -> None:
        usage = "(PACK INPUT | my_file.py:name) [OPTIONS]"
        super().__init__(
            action.__name__.strip("_"),
            help=action.__doc__,
            options_metavar="",
            subcommand_metavar=usage,
            epilog=f"For the options, see: searchkit {action.__name__.strip('_')} PACK --help",
        )
        self.action, self.verb_options = action, options

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_installed())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if own_code.is_reference(cmd_name):
            return self._command(cmd_name, OwnProblems, [])
        packs = _installed()
        for name in (cmd_name.lower(), f"{cmd_name.lower()}s", cmd_name.lower().removesuffix("s")):
            if name in packs:
                source = click.Argument(["source"], metavar="INPUT", nargs=-1, required=True)
                return self._command(name, packs[name].load(), [source])
        raise unknown("pack", cmd_name, [*sorted(packs), "my_file.py:name"])

    def _command(self, name: str, kind: type[Pack], source: list[click.Argument]) -> click.Command:
        def run(source: Sequence[str] = (name,), **values: Any) -> int:
            pack = kind(
                **{str(option.name): values.pop(str(option.name)) for option in kind.options}
            )
            instances = pack.read(" ".join(source))
            if not instances:
                raise InputError(f"{' '.join(source)} holds no instance")
            return self.action(pack, instances, **values)

        parameters = [*source, *kind.options, *self.verb_options]
        return click.Command(name, callback=run, params=parameters, help=kind.__doc__)


def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}
