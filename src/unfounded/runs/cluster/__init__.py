"""Judging on a Dask cluster. Dask schedules and retries; the coordinator reads, keeps the order and writes."""

from unfounded.runs.cluster.connection import Cluster
from unfounded.runs.cluster.remote import Workers

__all__ = ["Cluster", "Workers"]
