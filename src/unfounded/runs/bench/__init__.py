"""`bench` and `generate`. Read `job.py` first: plan, items, a run of each benchmark, summary."""

from unfounded.runs.bench.generate import GenerateJob
from unfounded.runs.bench.job import BenchJob, bench
from unfounded.runs.bench.spending import Spending, estimate

__all__ = ["BenchJob", "GenerateJob", "Spending", "bench", "estimate"]
