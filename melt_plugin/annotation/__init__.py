"""The jobs that return each term's best targets: annotation of free-text terms, and crosswalks."""

from melt_plugin.annotation.annotator import annotate
from melt_plugin.annotation.crosswalk import build_crosswalk
from melt_plugin.annotation.result import Annotation, Annotations

__all__ = ["Annotation", "Annotations", "annotate", "build_crosswalk"]
