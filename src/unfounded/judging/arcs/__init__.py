"""The `arcs` method: each link of a parsed sentence, against its source."""
