"""The containers, as Python objects and as arrays."""
