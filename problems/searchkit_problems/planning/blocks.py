"""Seeded tasks in the blocks world."""

import random

from searchkit.toolkit import checked_count
from searchkit_problems.planning.task import Task

_DOMAIN = """
(define (domain towers)
  (:predicates (on ?a ?b) (on-table ?a) (clear ?a))
  (:action stack :parameters (?a ?b)
    :precondition (and (on-table ?a) (clear ?a) (clear ?b) (not (= ?a ?b)))
    :effect (and (on ?a ?b) (not (on-table ?a)) (not (clear ?b))))
  (:action unstack :parameters (?a ?b)
    :precondition (and (on ?a ?b) (clear ?a))
    :effect (and (on-table ?a) (clear ?b) (not (on ?a ?b)))))
"""


def random_blocks(count: int, blocks: int, *, seed: int = 0) -> list[Task]:
    """Rebuild random towers as other ones, by way of the table. The same seed gives the same."""
    names = [f"b{number}" for number in range(1, checked_count("blocks", blocks, 1, 100) + 1)]
    chance = random.Random(seed)

    def towers() -> str:
        tops: list[str] = []
        facts = []
        for block in chance.sample(names, len(names)):
            place = chance.randrange(len(tops) + 1)
            facts.append(
                f"(on {block} {tops.pop(place)})" if tops[place:] else f"(on-table {block})"
            )
            tops.append(block)
        return " ".join([*facts, *(f"(clear {block})" for block in tops)])

    head = f"(define (problem random) (:domain towers) (:objects {' '.join(names)})"
    texts = (f"{head} (:init {towers()}) (:goal (and {towers()})))" for _ in range(count))
    return [Task.from_text(_DOMAIN, text) for text in texts]
