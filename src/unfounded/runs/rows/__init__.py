"""Judging a user's own rows: `check`, `grade` and `validate`."""
