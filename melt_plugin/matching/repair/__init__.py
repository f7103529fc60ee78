"""Removes the pairs that would make a class unsatisfiable."""

from melt_plugin.matching.repair.diagnosis import RemovalReason, RepairResult, repair_alignment

__all__ = ["RemovalReason", "RepairResult", "repair_alignment"]
