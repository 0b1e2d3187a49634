"""The judge role: spots refusals, grades answers and verifies claims."""
