"""The compiler of ordinary Python. `docs/architecture.md` says how its stages fit together."""
