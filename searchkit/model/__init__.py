"""The vocabulary: problems, abilities, heuristics, costs, results and the replay."""
