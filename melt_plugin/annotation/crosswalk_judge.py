"""Asks a judge whether source terms belong in their best targets."""

import logging
from dataclasses import replace

import torch

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.judge import Judge
from melt_plugin.judge.active_learning import query_judge
from melt_plugin.judge.question_builder import build_questions
from melt_plugin.matching.scoring.placement import Placement
from melt_plugin.matching.scoring.reweighting import fit_to_evidence

log = logging.getLogger(__name__)

#: The fraction of the budget for pairs that are nearly certain to be right, and for those to be wrong.
_CONTROL_FRACTION = 0.1
#: The number of each source's best targets that the judge may be asked about.
_MAX_RANK = 3
_BATCH_SIZE = 50
_PRIOR_STD_DEV, _EM_STEPS = 3.0, 20


def apply_judge(placement: Placement, judge: Judge, budget: int, progress: Progress) -> Placement:
    """Return `placement` updated with at most `budget` answers, weighted by their reliability."""
    context, (candidates, candidate_row) = placement.context, placement.lift_candidates()
    pairs, score = candidates.pairs, candidates.columns["score"]
    is_seeded = max_by_group(placement.offset, placement.features.pairs.source, placement.taxonomy.root) > 0
    is_askable = (pairs.target != placement.taxonomy.root) & ~is_seeded[pairs.source]
    rows = (is_askable & (rank_by_group(score, pairs.source) < _MAX_RANK)).nonzero()[:, 0]
    rows = rows[score[rows].argsort(stable=True)]
    control_count = int(min(budget, len(rows)) * _CONTROL_FRACTION)
    priority = -(score[rows] - 0.5).abs()
    priority[:control_count] = priority[len(rows) - control_count :] = 1
    rows = rows[priority.argsort(descending=True, stable=True)[:budget]].sort().values
    questions = [
        replace(item, relation="<") for item in build_questions(context.task, context.names, pairs[rows])
    ]
    answers: list[float] = []
    for start in range(0, len(questions), _BATCH_SIZE):
        progress("judging", start, len(questions))
        answers += query_judge(judge, questions[start : start + _BATCH_SIZE])
    votes = (2 * score.new_tensor(answers) - 1).nan_to_num()
    weight = fit_to_evidence(
        votes[:, None], score[rows].logit(1e-4), _PRIOR_STD_DEV, em_steps=_EM_STEPS
    ).clamp(min=0)
    message = "the judge answered %d of %d questions, and seems right %.0f%% of the time"
    log.info(message, votes.count_nonzero(), len(rows), 100 * float(weight.sigmoid()))
    offset = torch.zeros_like(score).index_put((rows,), weight * votes)
    return replace(placement, offset=placement.offset + offset[candidate_row]).iterate()
