import random
from itertools import combinations

import pytest

from melt_plugin import Alignment, Correspondence
from turtle_task import NAMESPACES, build_turtle_task

#: Names that mean the same, and names that only look alike.
SYNONYM_PAIRS = [("inner", "internal"), ("outer", "external"), ("front", "anterior"), ("small", "lesser")]
LOOKALIKE_PAIRS = [("red", "reddish"), ("old", "older"), ("wooden", "wood"), ("long", "longer")]
NOUNS = [
    "gate",
    "tower",
    "bridge",
    "garden",
    "cellar",
    "chapel",
    "stable",
    "kitchen",
    "harbour",
    "market",
    "school",
    "mill",
]


@pytest.fixture(scope="session")
def castle_dataset(tmp_path_factory):
    """Source, target and reference. A third of the names are equal, and the rest are ambiguous."""
    return build_castle_dataset(tmp_path_factory.mktemp("castles"))


@pytest.fixture
def castle_dataset_with_doors(tmp_path):
    """Each class has a subclass labelled "door", which only its parent disambiguates."""
    return build_castle_dataset(tmp_path, doors=True)


def build_castle_dataset(directory, *, doors=False):
    rng = random.Random(0)
    base_names = rng.sample([f"{first} {second}" for first, second in combinations(NOUNS, 2)], 60)
    sides, expected = ([], []), []
    for number, base_name in enumerate(base_names):
        words = rng.choice([[("", "")], SYNONYM_PAIRS, LOOKALIKE_PAIRS][number % 3])
        for side, word, letter in zip(sides, words, "st", strict=True):
            side.append(f':{letter}{number} a owl:Class ; rdfs:label "{f"{word} {base_name}".strip()}" .')
            if doors:
                side.append(f':door{number} rdfs:subClassOf :{letter}{number} ; rdfs:label "door" .')
        if words not in LOOKALIKE_PAIRS:
            expected.append(Correspondence(f"{NAMESPACES[0]}s{number}", f"{NAMESPACES[1]}t{number}"))
            if doors:
                expected.append(Correspondence(*(f"{namespace}door{number}" for namespace in NAMESPACES)))
    task = build_turtle_task(directory, *map("\n".join, sides))
    return *task.graphs, Alignment(expected)
