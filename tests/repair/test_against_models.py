"""Checks repair on random ontologies against exhaustive enumeration of class memberships."""

import random
from collections.abc import Callable, Collection
from itertools import combinations, product
from pathlib import Path

import pytest
import torch

from melt_plugin.matching.repair import repair_alignment
from turtle_task import build_turtle_task, build_weighted_pairs, format_pairs

CLASSES = "ABCDEF"
Member = frozenset[str]
#: A Turtle template, and whether an individual with the given class memberships satisfies it.
AXIOM_TEMPLATES: dict[str, Callable[[bool, bool, bool], bool]] = {
    ":{0} rdfs:subClassOf :{1} .": lambda a, b, c: b or not a,
    ":{0} rdfs:subClassOf :{1}, :{2} .": lambda a, b, c: (b and c) or not a,
    ":{0} owl:disjointWith :{1} .": lambda a, b, c: not (a and b),
    "[ a owl:AllDisjointClasses ; owl:members (:{0} :{1} :{2}) ] .": lambda a, b, c: a + b + c < 2,
    ":{0} owl:equivalentClass [ owl:unionOf (:{1} :{2}) ] .": lambda a, b, c: a == (b or c),
    ":{0} owl:equivalentClass [ owl:intersectionOf (:{1} :{2}) ] .": lambda a, b, c: a == (b and c),
}


def generate_ontology(rng: random.Random) -> tuple[str, list[Member]]:
    """Return a random ontology's Turtle text and all class memberships that satisfy it."""
    axioms = [
        (template, rng.sample(CLASSES, 3))
        for template in rng.choices(list(AXIOM_TEMPLATES), k=rng.randint(2, 5))
    ]
    members = [
        frozenset(member)
        for size in range(len(CLASSES) + 1)
        for member in combinations(CLASSES, size)
        if all(AXIOM_TEMPLATES[template](*(name in member for name in names)) for template, names in axioms)
    ]
    declarations = "".join(f":{name} a owl:Class ." for name in CLASSES)
    return declarations + "".join(template.format(*names) for template, names in axioms), members


def find_satisfiable_classes(
    sources: list[Member], targets: list[Member], cells: Collection[str]
) -> list[Member]:
    """Return the classes of each ontology that are satisfiable under the equivalences `cells`."""
    models = [
        (source_member, target_member)
        for source_member, target_member in product(sources, targets)
        if all((cell[0] in source_member) == (cell[2] in target_member) for cell in cells)
    ]
    return [frozenset().union(*side) for side in zip(*models, strict=True)]


@pytest.mark.parametrize("seed", range(150))
def test_repair_keeps_maximum_confidence_coherent_subset(tmp_path: Path, seed: int) -> None:
    rng = random.Random(seed)
    (source, sources), (target, targets) = generate_ontology(rng), generate_ontology(rng)
    initially_satisfiable = find_satisfiable_classes(sources, targets, [])
    candidates = [
        f"{source_class}={target_class}"
        for source_class, target_class in product(*map(sorted, initially_satisfiable))
    ]
    cells = {cell: rng.random() for cell in rng.sample(candidates, min(6, len(candidates)))}
    subsets = (subset for size in range(len(cells) + 1) for subset in combinations(cells, size))
    coherent = [
        subset
        for subset in subsets
        if find_satisfiable_classes(sources, targets, subset) == initially_satisfiable
    ]

    task = build_turtle_task(tmp_path, source, target)
    pairs, confidence = build_weighted_pairs(task, cells)
    result = repair_alignment(task, pairs, confidence, torch.zeros(len(pairs)).bool())

    expected = max(coherent, key=lambda subset: sum(map(cells.__getitem__, subset)))
    assert format_pairs(task, pairs[result.keep]) == sorted(expected)
    for index, reason in result.removal_reasons.items():
        assert (
            find_satisfiable_classes(
                sources, targets, format_pairs(task, pairs[index : index + 1] | reason.conflicting_pairs)
            )
            != initially_satisfiable
        )
        assert reason.conflicting_pairs.is_in(pairs[result.keep]).all()
