"""Errors, progress, settings and file I/O, which every layer uses."""
