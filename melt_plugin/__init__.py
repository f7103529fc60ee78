"""RobINT: ontology and knowledge-graph matching.

    alignment = melt_plugin.match("source.owl", "target.ttl")
    alignment.save("alignment.rdf")

The public names are imported lazily, on first access.
"""

from importlib import import_module

# Not imported from `typing`: that import would delay the installation of the CLI's Ctrl-C handling.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from melt_plugin.alignment import Alignment, Correspondence, read_alignment
    from melt_plugin.annotation import Annotation, Annotations, annotate, build_crosswalk
    from melt_plugin.common.errors import InputError, ModelError, RobintError
    from melt_plugin.common.io.table import TableOptions
    from melt_plugin.common.settings import Settings
    from melt_plugin.graph import Graph, load_graph
    from melt_plugin.pipeline.deduplication import deduplicate_records
    from melt_plugin.pipeline.joining import link_records
    from melt_plugin.pipeline.matcher import Matcher, match
    from melt_plugin.pipeline.record_tables import RecordTable
else:
    _MODULES = {
        "alignment": ("Alignment", "Correspondence", "read_alignment"),
        "annotation": ("Annotation", "Annotations", "annotate", "build_crosswalk"),
        "common.errors": ("InputError", "ModelError", "RobintError"),
        "common.io.table": ("TableOptions",),
        "graph": ("Graph", "load_graph"),
        "pipeline.deduplication": ("deduplicate_records",),
        "pipeline.joining": ("link_records",),
        "pipeline.matcher": ("Matcher", "match"),
        "pipeline.record_tables": ("RecordTable",),
        "common.settings": ("Settings",),
    }

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*globals(), *__all__]


__all__ = [
    "Alignment",
    "Annotation",
    "Annotations",
    "Correspondence",
    "Graph",
    "InputError",
    "Matcher",
    "ModelError",
    "RecordTable",
    "RobintError",
    "Settings",
    "TableOptions",
    "annotate",
    "build_crosswalk",
    "deduplicate_records",
    "link_records",
    "load_graph",
    "match",
    "read_alignment",
]
