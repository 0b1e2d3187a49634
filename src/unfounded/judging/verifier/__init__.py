"""The default method, and a chat model in its place: an answer as written, against its source."""
