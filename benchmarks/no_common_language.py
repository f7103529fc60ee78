"""Evaluates thesauri with no common language, derived by restricting each side to one language.

    python benchmarks/no_common_language.py TRACK_DIRECTORY

For each case, every pair of different languages that covers at least ten reference cells is evaluated. The
reference is restricted to those cells, and is scored both as complete and as partial.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import product

from melt_plugin import Alignment, load_graph, match, read_alignment
from melt_plugin.evaluate import evaluate, macro_average
from melt_plugin.evaluate.track import find_cases

LANGUAGES = ("de", "en", "fr", "it")
MIN_CELLS = 10


def restrict_to_language(graph, language):
    """Return `graph` with only its names in `language`, and without attributes or cross-references."""
    language_ids = [index for index, tag in enumerate(graph.languages) if tag.partition("-")[0] == language]
    names = graph.names[[tag in language_ids for tag in graph.names[:, 3].tolist()]]
    return replace(graph, names=names, attributes=graph.attributes[:0], references=graph.references[:0])


def generate_cases(track):
    for case in find_cases(track):
        graphs, reference = (load_graph(case.source), load_graph(case.target)), read_alignment(case.reference)
        for languages in product(LANGUAGES, repeat=2):
            sides = list(map(restrict_to_language, graphs, languages))
            named_iris = [{side.iris[entity] for entity in side.names[:, 0]} for side in sides]
            cells = [
                cell for cell in reference if cell.source in named_iris[0] and cell.target in named_iris[1]
            ]
            if languages[0] != languages[1] and len(cells) >= MIN_CELLS:
                yield case.name, "-".join(languages), *sides, Alignment(cells)


def main(track):
    evaluations_by_case = defaultdict(list)
    for name, _, source, target, reference in generate_cases(track):
        alignment = match(source, target)
        evaluations_by_case[name].append(
            [evaluate(alignment, reference, partial) for partial in (False, True)]
        )
    print("| Case | Pairs of languages | F1 | F1, as partial |\n|---|---|---|---|")
    for name, evaluations in evaluations_by_case.items():
        complete, partial = (macro_average(column).f1 for column in zip(*evaluations, strict=True))
        print(f"| {name} | {len(evaluations)} | {complete:.3f} | {partial:.3f} |")


if __name__ == "__main__":
    main(sys.argv[1])
