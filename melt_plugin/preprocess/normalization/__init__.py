"""Normalization of entity names and values, and word statistics learned from the inputs."""
