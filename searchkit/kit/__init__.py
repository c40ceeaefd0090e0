"""The parts that a search is made of."""
