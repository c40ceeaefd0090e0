"""Python's own library, written again in the Python that compiles.

Python never runs these functions. They are written in line like the user's, and may call the
runtime. Here `...` stands for an argument that was not given.
"""
