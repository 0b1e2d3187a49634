"""`check`, `grade` and `rag` over HTTP. Needs the `serve` extra."""
