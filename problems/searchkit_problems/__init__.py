"""Packs: ready-made problems for searchkit, one subpackage each."""
