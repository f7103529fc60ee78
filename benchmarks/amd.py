"""Measure the class F1 that AMD's embedding adds to its lexical baseline and to the default pipeline.

python benchmarks/amd.py TRACK...
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.amd import Parameters, match_amd
from melt_plugin.amd.baseline import compute_word_overlap
from melt_plugin.amd.matcher import compute_embedding_similarity
from melt_plugin.amd.training import train_embedding
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.evaluate import evaluate, micro_average
from melt_plugin.evaluate.track import find_cases
from melt_plugin.graph import Kind
from melt_plugin.matching.selection.selection import select_pairs
from melt_plugin.pipeline.analysis import Analysis
from melt_plugin.pipeline.matcher import Matcher

VARIANTS = {
    "equal names": Parameters(least_overlap=2, least_similarity=2),
    "lexical base": Parameters(least_similarity=2),
    "base, untrained embedding": Parameters(epochs=0),
    "AMD": Parameters(),
}


def generate_variant_pairs(analysis: Analysis) -> Iterator[tuple[str, Pairs]]:
    task, names, words, scored = analysis.task, analysis.names, analysis.words, analysis.scored_pairs
    for name, parameters in VARIANTS.items():
        yield name, match_amd(task, analysis.constraints.seeds, None, parameters)[0]
    yield "default pipeline", analysis.selection.pairs
    model = train_embedding(task, names, words, analysis.selection.pairs, Parameters(), None)
    # The pipeline already scores word overlap, so add only the embedding similarity minus the overlap.
    residual = compute_embedding_similarity(model, names, words, scored.pairs) - compute_word_overlap(
        names, words, scored.pairs
    )
    for weight in (3, 10):
        confidence = (scored.confidence.logit(1e-6) + weight * (residual - residual.mean())).sigmoid()
        selection = select_pairs(
            task, replace(scored, confidence=confidence), analysis.constraints, analysis.plan.policy
        )
        yield f"default, embedding at weight {weight}", selection.pairs


def main() -> None:
    for track in sys.argv[1:]:
        results = defaultdict(list)
        for case in find_cases(track):
            analysis = Matcher().analyse(case.source, case.target)
            task, reference = analysis.task, read_alignment(case.reference)
            non_class_iris = {
                task.iris[index] for index in (task.kind != Kind.CLASS).nonzero()[:, 0].tolist()
            }
            expected = Alignment([cell for cell in reference if cell.source not in non_class_iris])
            for name, pairs in generate_variant_pairs(analysis):
                index_pairs = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
                cells = [
                    Correspondence(task.iris[source], task.iris[target]) for source, target in index_pairs
                ]
                predicted = Alignment([cell for cell in cells if cell.source not in non_class_iris])
                results[name].append(evaluate(predicted, expected))
        print(track)
        for name, evaluations in results.items():
            scores = micro_average(evaluations)
            print(f"  {name:<34}{scores.precision:.3f} {scores.recall:.3f} {scores.f1:.3f}", flush=True)


if __name__ == "__main__":
    main()
