"""Read a graph from a file of any kind."""

import io
import re
from os import PathLike
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import attrs

from searchkit import InputError
from searchkit.toolkit import located, read_text, require
from searchkit_problems.graphs import converters, csv_files, dimacs, osm
from searchkit_problems.graphs.edges import Edges
from searchkit_problems.graphs.geometry import points_of
from searchkit_problems.graphs.graph import Graph

LARGEST_FILE = 8_000_000_000  # unpacked
_OSM = re.compile(r"\.(osm(\.gz|\.bz2)?|pbf)$", re.IGNORECASE)
_DIMACS = re.compile(r"^p +(sp|aux) ", re.MULTILINE)


def read(
    path: str | PathLike[str],
    coordinates: str | PathLike[str] | None = None,
    *,
    weight: str | None = None,
    directed: bool | None = None,
    profile: str | None = None,
    geographic: bool | None = None,
    allow_negative: bool = False,
) -> Graph:
    """DIMACS, CSV, a GMNS folder, GraphML or OpenStreetMap. Files may be gzipped.

    Args:
        coordinates: A DIMACS `.co` file, or a CSV of nodes.
        weight: The column or attribute that is the cost. For OpenStreetMap, "length" or "time".
        directed: False makes every edge go both ways. By default the file says, or it is True.
        profile: For OpenStreetMap: "car", which is the default, "bicycle" or "foot".
        geographic: Whether the coordinates are degrees, if the file misleads.
    """
    path = Path(path)
    if path.is_dir():
        nodes = path / "node.csv"
        path, coordinates = path / "link.csv", coordinates or (nodes if nodes.exists() else None)
    if _OSM.search(path.name):
        with located(str(path)):
            path.open("rb").close()
            edges = osm.read(path, profile or "car", weight or "length")
    elif profile is not None:
        raise InputError(f"a profile is for OpenStreetMap files, and {path.name} is not one")
    else:
        edges = _read_text(path, coordinates, weight, directed)
    if directed is False:
        edges = attrs.evolve(edges, both_ways=True)
    if geographic is not None:
        edges = attrs.evolve(edges, geographic=geographic)
    with located(str(path)):
        return Graph(edges, allow_negative)


def _read_text(path: Path, coordinates: Any, weight: str | None, directed: bool | None) -> Edges:
    text = read_text(path, LARGEST_FILE)
    points_text = "" if coordinates is None else read_text(coordinates, LARGEST_FILE)
    has_dimacs_points = coordinates is not None and _is_dimacs(Path(coordinates), points_text)
    places: dict[Any, Any] = {}
    if coordinates is not None and not has_dimacs_points:
        with located(str(coordinates)):
            places, geographic = csv_files.parse_nodes(points_text)
    with located(str(path)):
        if "<graphml" in text[:4096]:
            edges = converters.from_networkx(_graphml(text), weight)
        elif _is_dimacs(path, text):
            edges = dimacs.parse_arcs(text)
        else:
            edges = csv_files.parse_edges(text, weight, directed, list(places))
    if coordinates is None:
        return edges
    with located(str(coordinates)):
        if has_dimacs_points:
            points, geographic = dimacs.parse_points(points_text, edges.names)
        else:
            points = points_of(list(map(str, edges.names)), places)
    return attrs.evolve(edges, points=points, geographic=geographic)


def _is_dimacs(path: Path, text: str) -> bool:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return suffix in (".gr", ".co") or bool(_DIMACS.search(text[:4096]))


def _graphml(text: str) -> Any:
    networkx = require("networkx", "GraphML")
    try:
        return networkx.read_graphml(io.StringIO(text.lstrip()))
    except (ParseError, networkx.NetworkXError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"not readable GraphML ({error})") from None
