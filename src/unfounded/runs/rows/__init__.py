"""Judging a user's own rows.

`check`, `grade` and `rag` are each a `RowTask`. `files` takes a file through one; `python_api` offers them to Python.
"""
