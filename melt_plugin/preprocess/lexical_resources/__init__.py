"""The bundled English lexical resources. docs/word-model.md is their model card."""

from melt_plugin.preprocess.lexical_resources.loader import (
    LexicalResources,
    Relation,
    Trait,
    load_lexical_resources,
)

__all__ = ["LexicalResources", "Relation", "Trait", "load_lexical_resources"]
