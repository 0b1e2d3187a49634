"""What a run stores, and pure functions of it: figures, comparisons, gates and audits. Nothing here calls a model."""
