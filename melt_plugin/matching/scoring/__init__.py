"""Scoring: computes a confidence for each candidate pair."""
