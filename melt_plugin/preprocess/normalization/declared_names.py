"""The names that a graph declares or stores in attributes, as rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.column_table import ColumnTable
from melt_plugin.graph import Origin
from melt_plugin.preprocess.lexical_resources import load_lexical_resources
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.name_attributes import discover_names
from melt_plugin.preprocess.normalization.names import ANY_LANGUAGE, RELIABILITY_BY_ORIGIN, NameFlag
from melt_plugin.preprocess.normalization.parentheticals import has_parenthetical
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.weak_names import compute_acronym_flags, detect_placeholders
from melt_plugin.preprocess.task import Task


@dataclass(frozen=True)
class NameRows(ColumnTable):
    """The columns of `Names`, unsorted and with duplicates."""

    owner: Tensor
    phrase: Tensor
    reliability: Tensor
    form: Tensor
    language: Tensor


def collect_declared_names(
    task: Task, side: int, languages: Languages, phrase_ids: Mapping[str, int], *, discovery: bool
) -> NameRows:
    """Return the name rows of graph `side`. `phrase_ids` must assign an id to each new phrase on lookup."""
    graph = task.graphs[side]
    table, language = graph.names, languages.get_ids(side)
    if discovery:
        table = np.concatenate([table, discover_names(graph, task.graphs[1 - side])])
        language = np.pad(language, (0, len(table) - len(language)), constant_values=ANY_LANGUAGE)
    text_ids, text_index = np.unique(table[:, 2], return_inverse=True)
    texts = [graph.texts[text_id] for text_id in text_ids.tolist()]
    phrases = list(map(normalize_name, texts))

    def expand_to_rows(values: object) -> Tensor:
        return task.make_tensor(np.asarray(values)[text_index])

    owner, origin = task.make_tensor(table[:, 0]) + side * task.target_offset, task.make_tensor(table[:, 1])
    invalid_synonym, invalid_label = (expand_to_rows(mask).bool() for mask in detect_placeholders(texts))
    is_synonym = origin > Origin.LOCAL_NAME
    reliability = torch.tensor(
        [RELIABILITY_BY_ORIGIN[name_origin] for name_origin in Origin], device=task.device
    )
    form = task.make_tensor(
        compute_acronym_flags(texts, text_index, table[:, 0], load_lexical_resources(task.device))
    )
    form += (
        expand_to_rows(list(map(has_parenthetical, phrases))) * NameFlag.PARENTHETICAL
        + (origin == Origin.LOCAL_NAME) * NameFlag.LOCAL
    )
    form += is_synonym * NameFlag.SYNONYM + (origin == Origin.RELATED_SYNONYM) * NameFlag.RELATED
    rows = NameRows(
        owner,
        expand_to_rows([phrase_ids[phrase_text] for phrase_text in phrases]),
        reliability[origin.masked_fill(invalid_label, Origin.BROAD_SYNONYM)],
        form,
        task.make_tensor(language),
    )
    usable = ~task.excluded[owner] | (origin == Origin.LABEL)
    return rows[usable & ~(is_synonym & invalid_synonym) & (rows.phrase != phrase_ids[""])]
