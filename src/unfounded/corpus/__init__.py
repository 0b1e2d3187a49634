"""Documents, their sections and search."""
