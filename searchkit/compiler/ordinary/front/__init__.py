"""From the syntax tree of ordinary Python to assembly, with every call written in line."""
