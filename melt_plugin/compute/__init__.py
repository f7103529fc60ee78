"""Tensor primitives, and executors that run a stage on local cores or on Ray."""
