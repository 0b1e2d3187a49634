"""Atomic facts, looked up in a corpus."""
