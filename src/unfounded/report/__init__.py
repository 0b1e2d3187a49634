"""Show a run's stored results."""
