"""Drive the stages of a run, store them and resume them.

`bench/` makes runs of benchmarks and `rows/` runs over a user's file, either of them on a `cluster/`. `compare/`,
`gate/` and `audit/` read finished runs. The files beside them are what they share: a run and how it is stored.
"""
