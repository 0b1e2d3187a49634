"""The engine. Read `engine.py` first: one loop takes any task's cases through a store, here or on a `cluster/`.

`rows/` has the tasks for a user's file, and `bench/` the stages that come before a benchmark's judging.
"""
