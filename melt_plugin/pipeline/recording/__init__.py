"""Writers that record a finished match in an evidence store."""
