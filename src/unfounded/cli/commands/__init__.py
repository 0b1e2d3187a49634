"""One module per command, each with `register(app)`. They import what is heavy only when they run."""
