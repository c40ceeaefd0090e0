"""Plumbing: the cache, files, fingerprints, the machine, progress and threads."""
