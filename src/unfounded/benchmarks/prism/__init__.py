"""PRISM (ACL 2026): whether a model's errors come from its knowledge, its reasoning or its following of instructions.

Start at `benchmark.py`. Items come from `official.py` or `generators/`, `evaluators.py` scores a reply, and
`scores.py` turns the scores into the H-Score and a diagnosis.
"""
