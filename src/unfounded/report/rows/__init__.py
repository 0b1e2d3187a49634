"""The results of `check`, `grade`, `rag` and `validate` on a user's rows: as output, as tallies and on a terminal."""
