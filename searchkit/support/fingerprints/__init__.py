"""What code reaches, and a hash of it: for studies, pattern databases and compiled code."""

from searchkit.support.fingerprints.walk import Fingerprints

__all__ = ["Fingerprints"]
