"""ANAH. Start at `benchmark.py`. `annotators.py` labels the sentences, and `prompt_file.py` reads ANAH-v2's prompts."""
