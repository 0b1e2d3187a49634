"""`bench` and `generate`. Read `job.py` first: options, plan, items, a run of each benchmark, summary."""

from unfounded.runs.bench.dry_run import Spending, estimate
from unfounded.runs.bench.generate import GenerateJob
from unfounded.runs.bench.job import BenchJob, bench
from unfounded.runs.bench.options import BenchOptions

__all__ = ["BenchJob", "BenchOptions", "GenerateJob", "Spending", "bench", "estimate"]
