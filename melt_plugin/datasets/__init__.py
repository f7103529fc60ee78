"""Entity-alignment data: two graphs, and their links split for training and testing."""

from melt_plugin.datasets.loader import is_dataset, load_dataset
from melt_plugin.datasets.model import Dataset, Link

__all__ = ["Dataset", "Link", "is_dataset", "load_dataset"]
