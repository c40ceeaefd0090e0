"""What compiled code calls. Python never runs these functions: `wordwise.py` compiles them.

A routine gives exactly Python's answer, raises exactly Python's error, or raises `UnsureError`.
"""
