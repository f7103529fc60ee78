"""The matching pipeline: its plan, its stages and its result."""
