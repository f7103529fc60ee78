"""The active-learning loop: queries a judge in batches, and propagates each batch's answers."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor

from melt_plugin.common.errors import InputError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.judge.feedback import Feedback
from melt_plugin.judge.query_selection import select_control_pairs, select_uncertain_pairs
from melt_plugin.judge.question import Judge, Question
from melt_plugin.judge.question_builder import build_questions
from melt_plugin.matching.scoring.query_utility import compute_query_utility
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.scoring.scoring_run import ScoringRun
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable

log = logging.getLogger(__name__)

#: The budget is spent in about this many batches.
_BATCH_COUNT = 6
#: The number of control questions is this times the square root of the budget: 2 of 10, 13 of 300.
_CONTROL_FACTOR = 0.75
#: Below this probability of being useful, a judge gets more control questions and is meanwhile ignored.
_MIN_USEFUL_PROBABILITY = 0.5
#: Below this probability of being useful, querying stops.
_ABORT_PROBABILITY = 0.005


def run_active_learning(
    judge: Judge,
    budget: int,
    scoring_run: ScoringRun,
    is_askable: Callable[[Pairs], Tensor],
    threshold: float | None,
    progress: Progress,
) -> ScoredPairs:
    """Return the scores after at most `budget` questions about `is_askable` pairs. No pair is asked twice."""
    context = scoring_run.scorer.context
    scored_pairs = adjusted_scores = initial_scores = scoring_run.scored_pairs
    if not len(scored_pairs.pairs):
        return scored_pairs
    queried_pairs, feedback = (
        scored_pairs.pairs[:0],
        Feedback.from_scores(scored_pairs, context.task.category, context.anchors),
    )
    while (remaining_budget := budget - len(queried_pairs)) > 0:
        progress("judging", len(queried_pairs), budget)
        is_eligible = is_askable(scored_pairs.pairs) & ~scored_pairs.pairs.is_in(queried_pairs)
        batch_size = min(math.ceil(budget / _BATCH_COUNT), remaining_budget)
        control_counts = (
            _count_further_controls(feedback, batch_size)
            if len(queried_pairs)
            else _count_initial_controls(budget)
        )
        is_control = select_control_pairs(scored_pairs, context.anchors, is_eligible, *control_counts)
        count = min(batch_size, remaining_budget - int(is_control.sum()))
        is_selected = is_control | select_uncertain_pairs(
            scored_pairs,
            compute_query_utility(adjusted_scores.confidence, threshold),
            is_eligible & ~is_control,
            count,
        )
        if not is_selected.any():
            break
        pairs = scored_pairs.pairs[is_selected]
        answers = query_judge(judge, build_questions(context.task, context.names, pairs))
        is_first_batch, queried_pairs = not len(queried_pairs), queried_pairs | pairs
        feedback = feedback.add_answers(
            scored_pairs, is_selected, is_control, scored_pairs.confidence.new_tensor(answers)
        )
        if feedback.posterior.useful_probability < _ABORT_PROBABILITY and not is_first_batch:
            break
        if len(feedback.answered.pairs) and feedback.posterior.useful_probability >= _MIN_USEFUL_PROBABILITY:
            scoring_run = _propagate_feedback(scoring_run, feedback)
            scored_pairs = scoring_run.scored_pairs
            adjusted_scores = feedback.adjust_scores(scored_pairs)
    if not _check_reliability(feedback, len(queried_pairs)):
        return initial_scores
    return feedback.adjust_scores(_cap_competitors(scored_pairs, initial_scores, feedback))


def _cap_competitors(
    scored_pairs: ScoredPairs, initial_scores: ScoredPairs, feedback: Feedback
) -> ScoredPairs:
    """Cap the competitors of rejected pairs at `initial_scores`: a rejection does not make them correct."""
    pairs, rejected_pairs = scored_pairs.pairs, feedback.answered.pairs[feedback.contributions < 0]
    is_competitor = torch.isin(pairs.source, rejected_pairs.source) | torch.isin(
        pairs.target, rejected_pairs.target
    )
    upper_bound = initial_scores.pairs.reindex_values(initial_scores.confidence, pairs).masked_fill(
        ~is_competitor, 1
    )
    return replace(scored_pairs, confidence=scored_pairs.confidence.minimum(upper_bound))


def _count_initial_controls(budget: int) -> tuple[int, int]:
    """Return the positive and negative control counts. Two are both negative: uncertain pairs yield a yes."""
    count = min(round(_CONTROL_FACTOR * budget**0.5), budget // 2)
    positive_count = count // 2 if count > 2 else 0
    return positive_count, count - positive_count


def _count_further_controls(feedback: Feedback, batch_size: int) -> tuple[int, int]:
    """Return control counts that test an unproven judge on the answer that it has given less often."""
    answers, count = feedback.answered.get_column("answer", 0), (batch_size + 1) // 2
    if not len(answers) or feedback.posterior.useful_probability >= _MIN_USEFUL_PROBABILITY:
        return 0, 0
    return (count, 0) if answers.mean() < 0.5 else (0, count)


def query_judge(judge: Judge, batch: list[Question]) -> list[float]:
    """Return the validated answers of `judge` to `batch`, with NaN for no opinion."""
    raw_answers = judge(list(batch))
    advice = "return a number from 0 to 1, or None, for each question"
    try:
        answers = [None if answer is None else float(answer) for answer in raw_answers]
    except (TypeError, ValueError) as error:
        raise InputError(f"the judge's answers cannot be read ({error}); {advice}") from error
    if len(answers) != len(batch):
        raise InputError(f"the judge gave {len(answers)} answers to {len(batch)} questions; {advice}")
    for answer in answers:
        if answer is not None and not 0 <= answer <= 1:
            raise InputError(f"the judge answered {answer}; {advice}")
    return [UNKNOWN if answer is None else answer for answer in answers]


def _propagate_feedback(scoring_run: ScoringRun, feedback: Feedback) -> ScoringRun:
    """Run two iterations: the first weighs the answers against competitors, the second reaches neighbours."""
    iterations, state, answered = scoring_run.scorer, scoring_run.state, feedback.answered
    columns = {"judge": answered.columns["answer"], "judge.log_odds": feedback.contributions}
    answer_features = FeatureTable(answered.pairs, columns)[answered.pairs.is_in(state.pairs)]
    state = replace(state, features=state.features.update_columns(answer_features))
    return ScoringRun(iterations, iterations.run_iteration(iterations.run_iteration(state)))


def _check_reliability(feedback: Feedback, question_count: int) -> bool:
    """Log and return whether the judge's answers are reliable enough to apply."""
    inference, answer_count = feedback.posterior, len(feedback.answered.pairs)
    is_reliable = answer_count > 0 and inference.useful_probability >= _MIN_USEFUL_PROBABILITY
    if is_reliable:
        message = "the judge answered %d of %d questions, and seems right %.0f%% of the time"
        log.info(message, answer_count, question_count, 100 * inference.accuracy)
    elif question_count:
        message = (
            "the judge is ignored: its %d answers to %d questions do not show it to be better than chance"
        )
        log.warning(message, answer_count, question_count)
    return is_reliable
