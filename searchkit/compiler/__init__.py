"""The only code that touches Numba. `program.py` is the way in."""
