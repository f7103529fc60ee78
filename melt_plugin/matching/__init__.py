"""Candidate retrieval, views, scoring, selection and repair."""
