"""Looking into searches and heuristics: traces, enumeration and the audit."""
