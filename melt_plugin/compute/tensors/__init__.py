"""Generic tensor operations, independent of graphs."""
