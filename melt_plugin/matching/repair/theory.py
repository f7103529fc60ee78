"""Two graphs and the pairs between them as one graph of inclusions."""

from collections import defaultdict

import numpy as np
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import Kind
from melt_plugin.matching.repair.rules import Rules
from melt_plugin.matching.repair.terms import PROPERTY_FACETS, Axioms, Facet, Terms
from melt_plugin.preprocess.task import Task

#: Each pruning pass removes one level; the first few remove nearly all removable terms.
_PRUNING_PASSES = 3


class Theory:
    """The inclusion graph and rules of a task. A pair is identified by its index in `pairs`."""

    def __init__(self, task: Task, pairs: Pairs, order: Tensor) -> None:
        axioms = Axioms(task)
        inclusions = axioms.compute_inclusions()
        self.rules = Rules(axioms, inclusions)
        links = _build_pair_links(task, axioms, pairs)
        sign = order.cpu().numpy()[links[:, 2]]
        links = np.concatenate([links[sign <= 0], links[sign >= 0][:, [1, 0, 2]]])
        # An IRI that occurs in both graphs denotes one entity, whether or not it is in `pairs`.
        identity_links = _build_pair_links(
            task, axioms, task.shared_iri_pairs[~task.shared_iri_pairs.is_in(pairs)]
        )[:, :2]
        inclusions = np.concatenate(
            [inclusions, self.rules.inclusions, identity_links, identity_links[:, ::-1]]
        )
        required_terms = np.array([*self.rules.declared_bits, *self.rules.referenced_terms], dtype=np.int64)
        inclusions = _prune_inclusions(axioms, inclusions, np.append(required_terms, links[:, :2]))

        #: The terms that include each term by the graphs' own axioms.
        self.parents: dict[int, list[int]] = defaultdict(list)
        for term, parent in zip(*inclusions.T.tolist(), strict=True):
            self.parents[term].append(parent)
        #: For each term, the (including term, pair index) entries that `pairs` add.
        self.counterparts: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for term, counterpart, pair in zip(*links.T.tolist(), strict=True):
            self.counterparts[term].append((counterpart, pair))
        terms = np.concatenate([inclusions.ravel(), links[:, :2].ravel(), required_terms])
        entities = axioms.decode_entities(terms)
        #: The entity of each term that must stay satisfiable.
        self.classes = dict(zip(terms[entities >= 0].tolist(), entities[entities >= 0].tolist(), strict=True))


def _build_pair_links(task: Task, axioms: Axioms, pairs: Pairs) -> Terms:
    """Return rows (source term, target term, pair index) for the pairs of two classes or two properties."""
    endpoints = np.stack([pairs.source.cpu().numpy(), pairs.target.cpu().numpy()], axis=1)
    kinds = task.kind.cpu().numpy()[endpoints]
    is_class_pair = (kinds <= Kind.CONCEPT).all(axis=1)
    is_property_pair = ((kinds > Kind.CONCEPT) & (kinds < Kind.INSTANCE)).all(axis=1)
    tables = [
        np.column_stack([axioms.encode_entities(endpoints[mask]) + facet, np.flatnonzero(mask)])
        for mask, facets in ((is_class_pair, (Facet.CLASS,)), (is_property_pair, PROPERTY_FACETS))
        for facet in facets
    ]
    return np.concatenate(tables)


def _prune_inclusions(axioms: Axioms, inclusions: Terms, required_terms: Terms) -> Terms:
    """Drop the roots, and the leaves whose single parent decides them, except `required_terms`."""
    terms, indices = np.unique(inclusions, return_inverse=True)
    child_indices, parent_indices = indices.reshape(-1, 2).T
    is_removable = ~np.isin(terms, required_terms)
    is_named = axioms.decode_entities(terms) >= 0
    for _ in range(_PRUNING_PASSES):
        parent_counts, child_counts = (
            np.bincount(endpoints, minlength=len(terms)) for endpoints in (child_indices, parent_indices)
        )
        is_root_edge = (is_removable & (parent_counts == 0))[parent_indices]
        is_leaf_edge = (is_removable & (child_counts == 0))[child_indices] & (
            ~is_named[child_indices] | (parent_counts[child_indices] == 1) & is_named[parent_indices]
        )
        child_indices, parent_indices = (
            child_indices[~is_root_edge & ~is_leaf_edge],
            parent_indices[~is_root_edge & ~is_leaf_edge],
        )
    return np.stack([terms[child_indices], terms[parent_indices]], axis=1)
