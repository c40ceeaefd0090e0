"""What OpenStreetMap's tags mean to a car, a bicycle and a walker."""

import re
from collections.abc import Mapping

import attrs

Tags = Mapping[str, str]
_ROADS = {  # with a car's usual speed in km/h
    "motorway": 110, "trunk": 85, "primary": 65, "secondary": 55, "tertiary": 40,
    "motorway_link": 50, "trunk_link": 40, "primary_link": 35, "secondary_link": 30,
    "tertiary_link": 25, "unclassified": 30, "residential": 25, "road": 25, "service": 15,
    "living_street": 10,
}  # fmt: skip
_STREETS = frozenset(_ROADS) - {"motorway", "motorway_link"}
_PATHS = frozenset({"track", "path", "cycleway", "footway", "pedestrian", "bridleway", "steps"})
_OPEN = ("yes", "designated", "permissive", "destination")
_CLOSED = (
    "no",
    "private",
    "agricultural",
    "forestry",
    "military",
    "emergency",
    "use_sidepath",
    "psv",
)
_ONE_WAY = dict.fromkeys(("yes", "true", "1"), (True, False))
_ONE_WAY |= dict.fromkeys(("-1", "reverse"), (False, True))
_ONE_WAY |= dict.fromkeys(("no", "false", "0", "alternating"), (True, True))
_ONE_WAY["reversible"] = False, False  # it depends on the hour
_SPEED = re.compile(r"(\d+(?:\.\d+)?) *(mph|knots|km/h|kmh|kph)?")
_KMH = {"mph": 1.609344, "knots": 1.852}


@attrs.frozen
class Profile:
    highways: frozenset[str]  # those that are open unless a tag closes them
    access: tuple[str, ...]  # the most particular key first
    oneway: tuple[str, ...]
    pace: float | None  # in km/h; a car's depends on the road

    def may_use(self, tags: Tags) -> bool:
        highway = tags["highway"]
        if (highway not in _ROADS and highway not in _PATHS) or tags.get("area") == "yes":
            return False
        for key in self.access:
            values = tags.get(key, "").lower().replace(" ", "").split(";")
            if all(value in _CLOSED for value in values):
                return False
            if any(value in _OPEN for value in values):
                if key != "access" and (self.pace or highway != "steps"):
                    return True
                break
        return highway in self.highways and not (self.pace and tags.get("motorroad") == "yes")

    def directions(self, tags: Tags) -> tuple[bool, bool]:
        """Whether the way can be travelled along its nodes, and against them."""
        is_bicycle = "oneway:bicycle" in self.oneway
        if is_bicycle and tags.get("cycleway", "").startswith("opposite"):
            return True, True
        for key in self.oneway:
            if (value := tags.get(key, "").lower()) in _ONE_WAY:
                return _ONE_WAY[value]
        is_implied = (
            tags.get("junction") in ("roundabout", "circular") or tags["highway"] == "motorway"
        )
        return True, not (is_implied and "oneway" in self.oneway)

    def speed(self, tags: Tags, direction: str) -> float:
        """In km/h. Of several limits, the lowest counts."""
        text = (tags.get(f"maxspeed:{direction}") or tags.get("maxspeed", "")).lower()
        found = [_SPEED.fullmatch(part.strip()) for part in re.split("[;|]", text)]
        limits = [float(m[1]) * _KMH.get(m[2], 1) for m in found if m and float(m[1]) > 0]
        if self.pace:
            return min([self.pace, *limits])
        return min(limits, default=7 if text == "walk" else _ROADS.get(tags["highway"], 10))


PROFILES = {
    "car": Profile(
        frozenset(_ROADS), ("motorcar", "motor_vehicle", "vehicle", "access"), ("oneway",), None
    ),
    "bicycle": Profile(
        _STREETS | {"track", "path", "cycleway"},
        ("bicycle", "vehicle", "access"),
        ("oneway:bicycle", "oneway"),
        15,
    ),
    "foot": Profile(_STREETS | _PATHS, ("foot", "access"), ("oneway:foot",), 5),
}
