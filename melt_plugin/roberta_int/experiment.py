"""The rows of the paper's Tables 3 and 4."""

from collections.abc import Iterator
from dataclasses import replace

from melt_plugin.common.progress import Progress
from melt_plugin.datasets import Link
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors, split_held_out
from melt_plugin.roberta_int.model import FrozenEncoder, TrainedModel
from melt_plugin.roberta_int.ranking import RankingEvaluator, RankingMetrics
from melt_plugin.roberta_int.scorer import Examples
from melt_plugin.roberta_int.scorer_training import build_training_examples, fit_scorer

ResultRow = tuple[str, dict[str, RankingMetrics]]


def compute_ranking_rows(
    dataset_tensors: DatasetTensors,
    model: TrainedModel | FrozenEncoder,
    test_links: list[Link],
    *,
    ablation_links: list[Link] | None = None,
    progress: Progress | None = None,
) -> Iterator[ResultRow]:
    """Yield the ranking metrics of the encoder alone, then of the full model.

    If `ablation_links` gives the training links, also retrain the scorer without each view in turn.
    """
    frozen = model.frozen_encoder if isinstance(model, TrainedModel) else model
    config, interactions = (
        frozen.config,
        frozen.build_interactions(dataset_tensors.task, dataset_tensors.names, progress),
    )
    evaluator = RankingEvaluator(
        dataset_tensors.task, interactions.vectors, dataset_tensors.to_pairs(test_links), config.candidates
    )
    yield "encoder alone", evaluator.evaluate_scores(interactions.compute_cosines(evaluator.pairs)[:, 0])
    if not isinstance(model, TrainedModel):
        return
    examples = Examples.from_pairs(interactions, evaluator.pairs)
    yield "reranked", evaluator.evaluate_scores(model.scorer.compute_similarities(examples))
    if ablation_links and len(config.views) > 1:
        links = dataset_tensors.to_pairs(split_held_out(ablation_links, config)[0])
        training_set = build_training_examples(interactions, links, config)
        for view in config.views:
            ablated_config = replace(config, without=(*config.without, view))
            scorer = fit_scorer(training_set, links, ablated_config, progress=progress)
            yield f"without {view}", evaluator.evaluate_scores(scorer.compute_similarities(examples))
