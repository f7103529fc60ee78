"""Finds conflicts and removes pairs until the remaining pairs are coherent."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import count

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph.axioms import AxiomType
from melt_plugin.matching.repair.hierarchy import PathFinder, TermLabels
from melt_plugin.matching.repair.hitting_set import Conflict, find_hitting_set
from melt_plugin.matching.repair.tableau import Tableau
from melt_plugin.matching.repair.theory import Theory
from melt_plugin.preprocess.task import Task

#: How often the hitting set is recomputed. Later removals are final, which bounds the time on large inputs.
_MAX_RECOMPUTATIONS = 20


@dataclass(frozen=True)
class RemovalReason:
    """Why a pair was removed."""

    #: The entity id of a class that the pair would have made unsatisfiable.
    unsatisfiable: int
    #: The other pairs of that conflict.
    conflicting_pairs: Pairs


@dataclass(frozen=True)
class RepairResult:
    keep: Tensor
    #: Protected pairs that make a class unsatisfiable among themselves. They are kept.
    conflicts: Pairs
    #: Keyed by the index of each removed pair.
    removal_reasons: Mapping[int, RemovalReason]


def repair_alignment(
    task: Task, pairs: Pairs, confidence: Tensor, protected: Tensor, order: Tensor | None = None
) -> RepairResult:
    """Select the `pairs` that leave every class satisfiable, minimizing the total `confidence` removed.

    `protected` masks the pairs that are never removed. A pair is an equivalence, unless its `order` is
    negative (the source is narrower) or positive (the source is broader).
    """
    keep = torch.ones_like(protected)
    if not len(pairs) or not _can_conflict(task):
        return RepairResult(keep, pairs[:0], {})
    theory = Theory(task, pairs, torch.zeros_like(pairs.codes) if order is None else order)
    candidate_terms = _find_unsatisfiable(theory, theory.classes, ())
    if not candidate_terms:
        return RepairResult(keep, pairs[:0], {})
    already_unsatisfiable = set(_find_unsatisfiable(theory, candidate_terms, range(len(pairs))))
    # A pair with an already unsatisfiable class would only propagate that error, so it is ignored.
    links = [link for counterparts in theory.counterparts.values() for link in counterparts]
    ignored = {pair for counterpart, pair in links if counterpart in already_unsatisfiable}

    pair_indices = sorted({pair for _, pair in links})
    protected_indices = set(task.make_tensor(pair_indices)[protected[pair_indices]].tolist())
    costs = dict(zip(pair_indices, confidence[pair_indices].tolist(), strict=True))
    # With this cost a protected pair is selected only in a conflict of protected pairs; it is kept even then.
    costs |= dict.fromkeys(protected_indices, (1 + sum(costs.values())) * len(pair_indices))
    conflicts, hitting_set = _resolve_conflicts(
        theory, [term for term in candidate_terms if term not in already_unsatisfiable], ignored, costs
    )

    removal_reasons = {}
    for conflict in sorted(conflicts, key=lambda conflict: (len(conflict & hitting_set), len(conflict))):
        for pair in (conflict & hitting_set) - protected_indices:
            if pair not in removal_reasons:
                conflicting_pairs = pairs[task.make_tensor(sorted(conflict - {pair}))]
                removal_reasons[pair] = RemovalReason(theory.classes[conflicts[conflict]], conflicting_pairs)
    keep[task.make_tensor(list(removal_reasons))] = False
    unresolved = {pair for conflict in conflicts if conflict <= protected_indices for pair in conflict}
    return RepairResult(keep, pairs[task.make_tensor(sorted(unresolved))], removal_reasons)


def _can_conflict(task: Task) -> bool:
    """Return whether the axioms allow a conflict.

    Without disjointness, only a required value can violate a cardinality or a datatype.
    """
    axiom_types = {
        axiom_type for graph in task.graphs for axiom_type in AxiomType if axiom_type in graph.axioms[:, 0]
    }
    return bool(axiom_types & {AxiomType.DISJOINT, AxiomType.ALL_DISJOINT}) or (
        bool(axiom_types & {AxiomType.SOME, AxiomType.AT_LEAST})
        and bool(
            axiom_types
            & {
                AxiomType.RANGE,
                AxiomType.ONLY,
                AxiomType.AT_MOST,
                AxiomType.FUNCTIONAL,
                AxiomType.INVERSE_FUNCTIONAL,
            }
        )
    )


def _find_unsatisfiable(theory: Theory, terms: Iterable[int], removed: Container[int]) -> list[int]:
    labels = TermLabels(theory, removed)
    tableau = Tableau(theory.rules, labels)
    term_by_label = {labels[term]: term for term in terms}
    refuted_labels = {label for label, term in term_by_label.items() if tableau.refute_term(term)}
    # `labels` is ordered ancestors first, and an ancestor has the smaller conflict.
    requested_terms = set(terms)
    return [term for term, label in labels.items() if label in refuted_labels and term in requested_terms]


def _resolve_conflicts(
    theory: Theory, candidate_terms: list[int], ignored: set[int], costs: Mapping[int, float]
) -> tuple[dict[Conflict, int], set[int]]:
    """Return the conflicts, each with a term that it makes unsatisfiable, and pairs whose removal resolves
    all.

    There can be exponentially many conflicts, so only those that the current hitting set misses are searched
    for.
    """
    conflicts: dict[Conflict, int] = {}
    hitting_set: set[int] = set()
    for attempt in count():
        removed = hitting_set | ignored
        labels = TermLabels(theory, frozenset(removed))
        tableau, paths = Tableau(theory.rules, labels), PathFinder(theory, labels, removed)
        previous_count, residual_costs = len(conflicts), dict(costs)
        for term in candidate_terms:
            proof = tableau.refute_term(term)
            while proof and (conflict := paths.find_pairs(proof)):
                conflicts[conflict] = term
                cheapest_pair = min(conflict, key=lambda pair: (residual_costs[pair], -pair))
                # Local-ratio step: reduce the other pairs' costs, so that one pair cannot cause unlimited
                # removals.
                residual_costs |= {
                    pair: residual_costs[pair] - residual_costs[cheapest_pair] for pair in conflict
                }
                paths.remove_pair(cheapest_pair)
        if len(conflicts) == previous_count:
            break
        hitting_set = (
            find_hitting_set(conflicts, costs) if attempt < _MAX_RECOMPUTATIONS else removed - ignored
        )
    return conflicts, hitting_set
