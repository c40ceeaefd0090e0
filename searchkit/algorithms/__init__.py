"""The searches: a file for each family, each loop written once for both engines."""
