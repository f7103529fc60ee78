"""Selection: builds an alignment from scored pairs."""
