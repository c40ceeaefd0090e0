"""Watch searches in the browser. The page draws traces, and has no search code of its own."""
