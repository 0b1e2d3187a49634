"""The `qa` method: questions that an answer raises, put to its source."""
