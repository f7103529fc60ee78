"""SSSOM: its slots, what its records mean, and its TSV and JSON forms."""
