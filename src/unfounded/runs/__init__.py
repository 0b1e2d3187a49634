"""Drive the stages of a run, store them and resume them."""
