"""OpenStreetMap extracts, through osmium."""

from itertools import pairwise
from typing import Any

import attrs
import numpy as np

from searchkit import InputError
from searchkit.toolkit import require, unknown
from searchkit_problems.graphs.edges import Edges
from searchkit_problems.graphs.geometry import in_space, lengths, points_of
from searchkit_problems.graphs.profiles import PROFILES, Profile

WEIGHTS = ("length", "time")


def read(path: Any, profile: str, weight: str) -> Edges:
    """Costs are metres or seconds. A road that leaves the extract is cut where it does."""
    if profile not in PROFILES:
        raise unknown("profile", profile, PROFILES)
    if weight not in WEIGHTS:
        raise unknown("weight", weight, WEIGHTS)
    osmium = require("osmium", "an OpenStreetMap file")
    file = str(path.resolve())  # osmium would fetch a name that looks like an address
    try:
        # Ways are read first, since a file may hold its nodes after them.
        segments = _segments(osmium, file, PROFILES[profile])
        places = _places(osmium, file, {node for *ends, _ in segments for node in ends})
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(f"not a readable OpenStreetMap file ({error})") from None
    edges = Edges.named(edge for edge in segments if edge[0] in places and edge[1] in places)
    if not edges.names:
        raise InputError(f"there is no road for the profile {profile!r}")
    points = points_of(edges.names, places)
    space = in_space(points, True)
    metres = lengths(space[edges.tails], space[edges.heads], True)
    costs = metres if weight == "length" else metres * 3.6 / np.array(edges.costs)
    return attrs.evolve(edges, costs=costs, points=points, geographic=True)


def _segments(osmium: Any, file: str, profile: Profile) -> list[tuple[int, int, float]]:
    """(from, to, speed)"""
    segments = []
    ways = osmium.FileProcessor(file, osmium.osm.WAY).with_filter(
        osmium.filter.KeyFilter("highway")
    )
    for way in ways:
        tags = dict(way.tags)
        if way.visible and profile.may_use(tags):
            nodes = [node.ref for node in way.nodes]
            for is_open, name in zip(
                profile.directions(tags), ("forward", "backward"), strict=True
            ):
                if is_open:
                    speed = profile.speed(tags, name)
                    segments += [(tail, head, speed) for tail, head in pairwise(nodes)]
                nodes.reverse()
    return segments


def _places(osmium: Any, file: str, wanted: set[int]) -> dict[Any, tuple[float, float]]:
    nodes = osmium.FileProcessor(file, osmium.osm.NODE)
    return {n.id: (n.lon, n.lat) for n in nodes if n.id in wanted and n.location.valid()}
