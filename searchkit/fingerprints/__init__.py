"""What code reaches, and a hash of it: for studies, pattern databases and compiled code."""

from searchkit.fingerprints.walk import Fingerprints

__all__ = ["Fingerprints"]
