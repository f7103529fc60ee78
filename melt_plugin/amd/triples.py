"""The triples that AMD learns from: subclass, part-of and disjointness, between classes."""

from enum import IntEnum

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import OBO, PARENT
from melt_plugin.compute.tensors.ragged import sort_unique
from melt_plugin.graph import Kind
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.vocabulary import DISJOINT
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.tokenization import normalize_name, tokenize_text
from melt_plugin.preprocess.task import Task


class Relation(IntEnum):
    SUBCLASS = 0
    PART_OF = 1
    DISJOINT = 2


def build_class_triples(task: Task, names: Names) -> Tensor:
    """Return an (n, 3) tensor of head, relation and tail. Both graphs use the same three relations."""
    source, target = task.graphs
    head, predicate, tail = task.concat_tables(source.edges, target.edges, [task.target_offset] * 3).T
    relation = torch.full_like(predicate, -1)
    main_names = names.get_main_phrases()
    part_of_predicates = [
        p for p in sort_unique(predicate).tolist() if _is_part_of(task.iris[p], names, int(main_names[p]))
    ]
    relation[torch.isin(predicate, task.make_tensor(part_of_predicates))] = Relation.PART_OF
    relation[task.is_relation(predicate, PARENT)] = Relation.SUBCLASS
    relation[task.is_relation(predicate, DISJOINT)] = Relation.DISJOINT
    usable = (task.kind <= Kind.CONCEPT) & (main_names >= 0)
    return torch.stack([head, relation, tail], dim=1)[(relation >= 0) & usable[head] & usable[tail]]


def _is_part_of(iri: str, names: Names, phrase_index: int) -> bool:
    """Return whether the property is part-of, by its name or its OBO id. OWL has no standard term for it."""
    label = names.phrases[phrase_index] if phrase_index >= 0 else normalize_name(split_iri(iri)[1])
    return iri == OBO + "BFO_0000050" or tokenize_text(label)[-2:] == ["part", "of"]
