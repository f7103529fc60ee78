"""Conversion of two graphs to a task with normalised names, values and embeddings."""
