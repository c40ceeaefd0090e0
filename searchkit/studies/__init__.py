"""Studies: define, run, store and report. See `docs/studies.md`."""
