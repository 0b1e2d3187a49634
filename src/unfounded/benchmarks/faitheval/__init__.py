"""FaithEval. Start at `benchmark.py`. Items come from `official.py`, or are generated with `contexts.py`."""
