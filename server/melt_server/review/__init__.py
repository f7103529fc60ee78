"""The review page: a reviewer checks an alignment, corrects it and exports it."""
