"""A source as units that keep its structure: each value stays with its row, column, heading or speaker."""
