"""Links the records of two tables by their text and their fields, without names, vectors or iterations."""

import logging
from collections.abc import Collection
from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, group_keys, max_by_group, sum_by_group
from melt_plugin.matching.linkage.calibration import calibrate_weights
from melt_plugin.matching.linkage.column_matching import Fields, match_columns, match_headers
from melt_plugin.matching.linkage.column_roles import infer_column_roles
from melt_plugin.matching.linkage.comparison import Comparisons, FieldComparer
from melt_plugin.matching.linkage.copies import cluster_copies
from melt_plugin.matching.linkage.duplicates import compute_beliefs
from melt_plugin.matching.linkage.field_model import FieldModel, FieldStatistics
from melt_plugin.matching.linkage.match_weights import compute_ceiling, weight_to_score
from melt_plugin.matching.linkage.nearest_records import NearestRecords, propose_record_pairs
from melt_plugin.matching.linkage.word_comparison import Level, WordComparer
from melt_plugin.matching.scoring.calibration import belief_to_confidence
from melt_plugin.matching.scoring.parameters import RECORDS
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.task.constraints import Constraints

log = logging.getLogger(__name__)

_ITERATION_COUNT = 3
#: The log-odds that a seed adds to its pair, and that a forbidden pair loses.
_LABEL_LOG_ODDS = 20
#: The cosine and the hubness at which the bias applies.
_TEXT_FEATURE_CENTERS = (0.5, 0.3)
_MIN_LIKELY_BELIEF = 0.01
_MAX_LOGGED_FIELDS = 10


@dataclass(frozen=True)
class TableLinks:
    """Scored pairs of records. Copies have the scores of their representatives."""

    records: Records
    fields: Fields
    pairs: Pairs
    cosine: Tensor
    #: What the views `text`, `fields`, `contradiction` and `calibration` add to each pair's log-odds.
    contributions: dict[str, Tensor]
    belief: Tensor

    @property
    def likely_pairs(self) -> Pairs:
        return self.pairs[self.belief > _MIN_LIKELY_BELIEF]

    def get_field_pairs(self) -> list[tuple[str, str, float, tuple[bool, bool]]]:
        """Return the paired attributes: both IRIs, a factor, and whether each has the month first in dates.

        The factor converts the target's parsed number to the source's unit.
        """
        records, columns = self.records, torch.stack([self.fields.columns.source, self.fields.columns.target])
        attributes = records.attribute[columns]
        is_plain = ((attributes >= 0) & ~records.is_code[columns]).all(0)
        is_month_first = torch.isin(attributes, records.values.month_first_attributes)
        rows = (
            column[is_plain].tolist() for column in (*attributes, self.fields.shift.exp(), *is_month_first)
        )
        return [
            (records.inputs.iris[source], records.inputs.iris[target], factor, (left_order, right_order))
            for source, target, factor, left_order, right_order in zip(*rows, strict=True)
        ]

    def build_scored_pairs(self, views: Collection[str]) -> ScoredPairs:
        scores = {view: weight_to_score(self.contributions[view]) for view in ("fields", "contradiction")}
        scores = {view: score for view, score in ({"text": self.cosine} | scores).items() if view in views}
        return ScoredPairs(
            belief_to_confidence(self.belief),
            FeatureTable(self.pairs, scores),
            FeatureTable(self.pairs, self.contributions),
        )

    def override_scores(self, contributions: FeatureTable, belief: Tensor) -> tuple[FeatureTable, Tensor]:
        """Return `contributions` and `belief` with the linked pairs' own. Only a judge changes those."""
        pairs, is_linked = contributions.pairs, contributions.pairs.is_in(self.pairs)
        columns = {
            view: column if view == "judge" else column * ~is_linked
            for view, column in contributions.columns.items()
        }
        for view, column in self.contributions.items():
            columns[view] = columns.get(view, 0) + self.pairs.reindex_values(column, pairs)
        log_odds = self.pairs.reindex_values(self.belief, pairs).logit(1e-6) + columns.get("judge", 0)
        return FeatureTable(pairs, columns), torch.where(is_linked, log_odds.sigmoid(), belief)


def link_tables(
    records: Records, constraints: Constraints, views: Collection[str], *, one_to_one: bool
) -> TableLinks:
    """Score the candidate pairs of `records`. Unless `one_to_one` is set, duplicates share a counterpart."""
    size, in_target = records.inputs.size, records.inputs.source[records.owner] > 0
    given = constraints.seeds | constraints.forbidden | constraints.candidates
    given = given[records.described[given.source] & records.described[given.target]]
    pairs = propose_record_pairs(records) | given
    vectors = records.build_vectors(torch.cat([pairs.source, pairs.target]))
    cosine = vectors.compute_cosines(pairs.source, pairs.target).clamp(max=1)
    left, right = (
        torch.bincount(records.column[side], minlength=len(records.is_code)) > 0
        for side in (~in_target, in_target)
    )
    is_best = torch.stack(
        [cosine == max_by_group(cosine, end, size)[end] for end in (pairs.source, pairs.target)]
    ).all(0)
    nearest = NearestRecords.from_cosines(pairs, cosine, size)
    confident_pairs = nearest.confident_pairs | pairs[is_best & (cosine > 2 * RECORDS.min_confident_cosine)]
    fields = match_columns(records, confident_pairs) | match_headers(records, left, right)
    fields = fields.select_most_filled(records)
    comparer = FieldComparer(records, fields, WordComparer(records, ignore_style_words=True))

    representative = cluster_copies(comparer, pairs, cosine)

    def contract_pairs(original: Pairs) -> Tensor:
        return pack_ids(representative[original.source], representative[original.target])

    codes, index = group_keys(contract_pairs(pairs))
    pairs, cosine = Pairs(codes), max_by_group(cosine, index, len(codes))
    nearest = NearestRecords.from_cosines(pairs, cosine, size)
    kept = (pairs.is_in(nearest.pairs) | torch.isin(codes, contract_pairs(given))).nonzero()[:, 0]
    pairs, cosine = pairs[kept], cosine[kept]
    is_seed, is_forbidden = (
        torch.isin(pairs.codes, contract_pairs(labels))
        for labels in (constraints.seeds, constraints.forbidden)
    )
    has_copies = torch.bincount(representative, minlength=size) > 1
    label = is_seed.float() - (is_forbidden & ~has_copies[pairs.source] & ~has_copies[pairs.target]).float()
    text_features = torch.stack([cosine, nearest.compute_pair_hubness(pairs)], dim=1)
    text_features = (text_features - cosine.new_tensor(_TEXT_FEATURE_CENTERS)) * ("text" in views)
    initial_belief = (0.95 * pairs.is_in(nearest.confident_pairs) + label).clamp(0, 1)
    contributions, belief = _score_pairs(
        comparer, pairs, text_features, initial_belief, label * _LABEL_LOG_ODDS, views, one_to_one
    )

    # Only likely pairs are expanded: the copies of two unrelated records would form a product of non-matches.
    members = Multimap.from_rows(representative, torch.arange(size, device=codes.device), size)
    is_expanded = (belief > _MIN_LIKELY_BELIEF) | torch.isin(pairs.codes, contract_pairs(given))
    _, source, target = members.lists[pairs.source[is_expanded]].cross_join(
        members.lists[pairs.target[is_expanded]]
    )
    all_pairs = pairs | Pairs.from_ids(members.values[source], members.values[target])
    is_unmatched = (
        torch.bincount(torch.cat([constraints.seeds.source, constraints.seeds.target]), minlength=size) == 0
    )
    all_pairs = all_pairs[
        is_unmatched[all_pairs.source]
        & is_unmatched[all_pairs.target]
        & ~all_pairs.is_in(constraints.forbidden)
    ]
    index = find_indices(pairs.codes, contract_pairs(all_pairs))
    contributions = {view: column[index] for view, column in contributions.items()}
    return TableLinks(records, fields, all_pairs, cosine[index], contributions, belief[index])


def _score_pairs(
    comparer: FieldComparer,
    pairs: Pairs,
    text_features: Tensor,
    belief: Tensor,
    label_log_odds: Tensor,
    views: Collection[str],
    one_to_one: bool,
) -> tuple[dict[str, Tensor], Tensor]:
    """Return the views' contributions and the beliefs. The field model and the beliefs update each other."""
    records, comparisons = comparer.records, comparer.compare_pairs(pairs)
    statistics = FieldStatistics(comparer, infer_column_roles(records), RECORDS.linking_overlap_factor)
    record_pair_count = torch.bincount(records.inputs.source[records.described]).prod()

    max_field_count = int(
        torch.bincount(comparisons.pair[~comparer.is_code[comparisons.field]], minlength=1).max()
    )

    def sum_by_pair(terms: Tensor) -> Tensor:
        return sum_by_group(terms, comparisons.pair, len(pairs))

    def assign(log_odds: Tensor) -> Tensor:
        return compute_beliefs(pairs, log_odds + label_log_odds, records.inputs.size, one_to_one=one_to_one)

    for _ in range(_ITERATION_COUNT):
        prior = ((belief.sum() + 1) / record_pair_count).log()
        model = FieldModel.from_beliefs(statistics, comparisons, belief, prior)
        weight = model.weigh_comparisons(comparisons, belief[comparisons.pair])
        weight *= torch.where(weight > 0, "fields" in views, "contradiction" in views)
        terms = calibrate_weights(records, pairs, text_features, comparisons, weight, belief, label_log_odds)
        agreement, conflict = sum_by_pair(terms.weight.clamp(min=0)), sum_by_pair(terms.weight.clamp(max=0))
        log_odds = terms.bias + terms.text + agreement + conflict
        if "fields" in views:
            # Where all records are alike, hubness would reject even the identical ones.
            increase = model.accept_identical(comparisons, log_odds, max_field_count) - log_odds
            agreement, log_odds = agreement + increase, log_odds + increase
        if "contradiction" in views:
            ceiling = _compute_pair_ceilings(model, comparisons, weight, prior, assign(log_odds))
            conflict, log_odds = conflict + (ceiling - log_odds).clamp(max=0), log_odds.minimum(ceiling)
        belief = assign(log_odds)
    _log_field_weights(comparer, comparisons, terms.weight, belief)
    return {
        "text": terms.text,
        "fields": agreement,
        "contradiction": conflict,
        "calibration": terms.bias,
    }, belief


def _compute_pair_ceilings(
    model: FieldModel, comparisons: Comparisons, weight: Tensor, prior_log_odds: Tensor, belief: Tensor
) -> Tensor:
    """Return each pair's maximum log-odds: similar text cannot outweigh contradicting fields."""
    statistics, field = model.statistics, comparisons.field
    weight_sum, negative_sum, identity_conflicts, household_agreements = (
        sum_by_group(terms.float(), comparisons.pair, len(belief))
        for terms in (
            weight,
            weight.clamp(max=0) * ~statistics.comparer.is_code[field],
            statistics.is_identity[field] & (comparisons.level <= Level.OTHER_NUMBER),
            statistics.is_household[field] & (weight > 0),
        )
    )
    ceiling = torch.where(
        identity_conflicts * household_agreements > 0,
        prior_log_odds + weight_sum,
        compute_ceiling(prior_log_odds, weight_sum, negative_sum),
    )
    is_relative = model.mask_relatives(
        comparisons, model.find_decisive_levels(comparisons, belief), len(belief)
    )
    return torch.where(is_relative, ceiling.clamp(max=RECORDS.contradiction_log_odds), ceiling)


def _log_field_weights(
    comparer: FieldComparer, comparisons: Comparisons, weight: Tensor, belief: Tensor
) -> None:
    headers, columns, belief = comparer.records.headers, comparer.fields.columns, belief[comparisons.pair]

    def average_by_field(terms: Tensor, sample_weight: Tensor) -> list[float]:
        sums = (
            sum_by_group(summand, comparisons.field, len(columns))
            for summand in (terms * sample_weight, sample_weight.float())
        )
        return torch.div(*sums).nan_to_num(0).tolist()

    is_alike = (weight > 0) | (comparisons.level > Level.OTHER_NUMBER)
    agreement_rates, gains = (
        average_by_field(is_alike.float(), belief),
        average_by_field(weight, belief * is_alike),
    )
    losses = average_by_field(weight, comparisons.level == Level.DIFFERENT)
    importance = sum_by_group(belief * weight, comparisons.field, len(columns))
    for field in importance.argsort(descending=True, stable=True)[:_MAX_LOGGED_FIELDS].tolist():
        log.info(
            "%s ~ %s: agree in %.0f%% of the matches; match weight %+.1f if alike, %+.1f if not",
            *(headers[int(side[field])] for side in (columns.source, columns.target)),
            *(100 * agreement_rates[field], gains[field], losses[field]),
        )
