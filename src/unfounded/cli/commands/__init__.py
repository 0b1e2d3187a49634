"""One module per command. Each imports the library only when it runs, so that `--help` comes at once."""
