"""Alignments, and the formats in which they are exchanged."""

from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.formats import FORMATS
from melt_plugin.alignment.loader import content_of, read_alignment
from melt_plugin.alignment.model import Alignment
from melt_plugin.common.io.output import check_output_path

__all__ = ["FORMATS", "Alignment", "Correspondence", "check_output_path", "content_of", "read_alignment"]
