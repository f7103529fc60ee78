"""Retrieval of candidate pairs for scoring."""
