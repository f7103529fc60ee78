"""Matches graphs with too many instances for one task, in partitions and over several passes."""
