"""Judging a user's own rows.

`check`, `grade`, `rag` and `validate` have a file each. The first three define an `Evaluator`, which judges one row,
and a `FileCommand`, which takes a file through it. `python_api` offers them to Python.
"""
