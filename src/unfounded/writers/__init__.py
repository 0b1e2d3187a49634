"""The writer role: makes questions and names."""
