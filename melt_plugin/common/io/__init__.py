"""Domain-independent file I/O: bytes, text, tables and XML."""
