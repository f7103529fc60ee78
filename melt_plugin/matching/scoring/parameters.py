"""Every tuned number of the scorer and of the views. It imports nothing, so it needs no torch.

A number belongs here if it shapes a feature or a score. Resource limits, such as batch sizes and candidate
counts, stay with their code. Read a value when it is used, not at import: `benchmarks/fit_parameters.py`
changes the table in place.
"""

from dataclasses import KW_ONLY, dataclass


@dataclass
class Weight:
    """The log-odds per unit of a feature, by entity category."""

    classes: float = 0
    properties: float = 0
    instances: float = 0
    _: KW_ONLY
    #: The feature value that contributes 0, like a missing value.
    neutral: float = 0
    #: Whether the weight applies only if both entities have names and these differ.
    unequal_names: bool = False

    @classmethod
    def for_schema(cls, weight: float, *, instances: float = 0, unequal_names: bool = False) -> "Weight":
        """Return `weight` for both classes and properties."""
        return cls(weight, weight, instances, unequal_names=unequal_names)

    @classmethod
    def for_all(cls, weight: float, *, neutral: float = 0) -> "Weight":
        return cls(weight, weight, weight, neutral=neutral)


_NAME_SIMILARITY = Weight.for_schema(25, instances=20)
_DISTINCT_CONCEPTS = Weight.for_schema(-3, unequal_names=True)
_CONTEXT_AGAINST = Weight.for_schema(1.75)
_FLAT_LIST_DIFFERENCE = Weight.for_schema(-1)
_INTERACTION = Weight.for_all(1.25, neutral=0.3)

#: By feature column. A column named `VIEW.log_odds` needs no entry: it is added as it is.
WEIGHTS = {
    "name.part": _NAME_SIMILARITY,
    "lexical.part": _NAME_SIMILARITY,
    "conflict.part": _NAME_SIMILARITY,
    "leftover.word": _FLAT_LIST_DIFFERENCE,
    "synonyms.missed": Weight.for_schema(-0.75),
    "sameness.familiarity": Weight.for_schema(1.5),
    "sameness.surprisal": Weight.for_schema(-0.3),
    "sameness.unrelated": Weight.for_schema(-0.85),
    "sameness.hidden": Weight.for_schema(-0.7),
    "sameness.flat": _FLAT_LIST_DIFFERENCE,
    "dictionary.synonym": Weight.for_schema(3),
    "twins.elsewhere": Weight.for_schema(-15, instances=-6),
    "crowding.excess": Weight.for_schema(-12, unequal_names=True),
    "category.apart": _DISTINCT_CONCEPTS,
    "ancestors.against": _CONTEXT_AGAINST,
    "definition.against": _CONTEXT_AGAINST,
    "definition.support": Weight.for_schema(0.2),
    "definition.restated": Weight.for_schema(9),
    "background.apart": _DISTINCT_CONCEPTS,
    "structure": Weight(classes=7.5, properties=4, instances=16),
    "structure.unshared": Weight(classes=-1.25, instances=-2),
    "values": Weight(instances=16),
    "values.unshared": Weight(instances=-3),
    "text.lead": _NAME_SIMILARITY,
    "references": Weight.for_all(30),
    "signature": Weight(properties=17.5, neutral=0.7),
    "direction.inverse": Weight(properties=-30),
    "shadowed.term": Weight.for_schema(-15),
    "functionality": Weight(instances=12),
    "functionality.conflict": Weight(instances=-4),
    "use": Weight.for_schema(20),
    "neighbour": _INTERACTION,
    "attribute": _INTERACTION,
    "trained": Weight.for_all(4, neutral=0.25),
}
#: The log-odds of a pair without evidence.
BIAS = Weight.for_schema(-6.5, instances=-6)
#: The weight of the log-odds that an entity of the category has any counterpart.
COVERAGE_WEIGHT = Weight.for_schema(0.5, instances=2)


@dataclass
class SimilarityParameters:
    #: The name similarity that contributes 0, like a missing name.
    neutral_similarity: float = 0.5
    #: Names with at least this similarity are equal apart from their reliability discount.
    equal_similarity: float = 0.9
    #: The fraction of their similarity that conflicting names lose.
    conflict_penalty: float = 0.75
    #: The factor on cross-lingual distances, which are larger than those within one language.
    translation_factor: float = 0.65
    #: The weight that interpolates the best name pair's similarity towards the mean over common languages.
    language_agreement: float = 0.35
    #: The ranges of cosine and of character similarity that map to word similarities from 0 to 1.
    cosine_range: tuple[float, float] = (0.2, 0.7)
    spelling_range: tuple[float, float] = (0.6, 0.95)
    #: The maximum similarity of unequal words by meaning.
    max_semantic_similarity: float = 0.8
    #: The discount on an unmatched word that occurs in the other entity's context.
    context_discount: float = 0.7
    #: The mean similarity of an entity's nearest non-matching names: its typical value and its lower clamp.
    typical_hubness: float = 0.55
    min_hubness: float = 0.2
    cross_lingual_hubness: float = 0.64


SIMILARITY = SimilarityParameters()


@dataclass
class WordModelParameters:
    #: The cap on surprisal: the negative log-probability that the names are synonyms.
    max_surprisal: float = 4.5
    #: If a smaller fraction of the matches has unequal names, a difference is stronger evidence.
    typical_unequal_fraction: float = 0.15
    #: The logit penalty per unit of missing name reliability.
    unreliability_penalty: float = 10


WORD_MODEL = WordModelParameters()


@dataclass
class ContextParameters:
    #: The prior similarity of a match's contexts. That of random contexts is 0.
    match_similarity: float = 0.7
    #: The prior standard deviations of that. Hierarchies follow different principles more often than
    #: definitions do.
    ancestor_std_dev: float = 0.3
    definition_std_dev: float = 0.15
    #: The number of anchors that the priors are worth.
    pseudo_count: float = 5
    #: The cap on the absolute log-likelihood ratio of one kind of context.
    max_ratio: float = 16
    #: A smaller negative ratio is ignored: right pairs disagree more often than a normal distribution says.
    tolerance: float = 3.5


CONTEXT = ContextParameters()


@dataclass
class OverlapParameters:
    """The parameters of the views that count shared neighbours, values, references and uses."""

    #: The number of prior trials in each rate that is estimated from the task.
    pseudo_count: float = 2
    #: Added to an overlap's denominator, so that one weak key in common is not full agreement.
    smoothing: float = 0.5
    #: The prior agreement of two properties that have opposite directions, or that both graphs distinguish.
    unlikely_role_agreement: float = 0.05
    #: The discount on a pair without common names or values, as evidence for its neighbours.
    circularity_discount: float = 0.6
    #: The maximum precision of a cross-reference that is declared inexact.
    inexact_precision: float = 0.25


OVERLAP = OverlapParameters()


@dataclass
class CalibrationParameters:
    #: The views are correlated, so their summed log-odds are overconfident and are multiplied by this factor.
    inverse_temperature: float = 0.5
    #: logit(P(match)) = `slope` * logit(confidence) + `offset`. At the default threshold P(match) is below
    #: 0.5, which is where F1 is highest.
    slope: float = 0.8
    offset: float = -0.5
    #: The maximum confidence of an additional counterpart that has one of a class's labels.
    extra_match_confidence: float = 0.7


CALIBRATION = CalibrationParameters()


@dataclass
class NameParameters:
    #: The conflict score if one name adds a special token, if equal words have a different head noun, and if
    #: they only possibly have one.
    added_token_conflict: float = 0.9
    different_head_conflict: float = 0.5
    reordering_conflict: float = 0.07
    #: The factor on the reliability of a name pair that is weak evidence, such as an acronym and a word.
    weak_name_factor: float = 0.45
    #: The factor for symbols that differ in case, and for names that are equal only across two languages.
    inexact_name_factor: float = 0.9
    #: The similarity of two names that share their most frequent sense, and the penalty per sense rank.
    bridge_similarity: float = 0.9
    sense_rank_penalty: float = 0.07
    #: The factor on an agreement of domains or ranges that holds only for a class's parent.
    parent_class_factor: float = 0.9
    #: The lowest agreement of domains or ranges that are only hints, such as schema.org's.
    min_hint_agreement: float = 0.55


NAMES = NameParameters()


@dataclass
class RecordParameters:
    #: A confident pair exceeds this text cosine, and its competitors by a third of it.
    min_confident_cosine: float = 0.3
    #: The pseudo-count of each comparison level among matches. Equality has 1 more.
    prior_level_count: float = 0.1
    #: The number of neighbour pairs that it takes to outweigh the prior that household columns correlate.
    prior_neighbour_count: float = 20
    #: A contradiction of an identity field marks relatives if fewer matches than this count have it, or
    #: this many times as many as errors explain; but never if more than this fraction have it.
    prior_relative_count: float = 10
    relative_excess: float = 3
    max_relative_rate: float = 0.3
    #: Negative match weights that sum to less are a contradiction. Relatives have at most these log-odds.
    contradiction_log_odds: float = -3.5
    #: A positive sum of match weights, times this factor, raises a contradicted pair's ceiling.
    ceiling_relief: float = 3
    #: In `dedupe`, the factor on the positive weight of values that overlap and yet contradict each other.
    #: Neighbours do so far more often than random records, and no calibration corrects that.
    overlap_factor: float = 0.5
    #: The same factor for two tables, whose calibration corrects some of it.
    linking_overlap_factor: float = 0.75
    #: The fraction of records that are assumed to have a duplicate, before any is found.
    prior_duplicate_rate: float = 0.3
    #: The prior means of the calibration of two tables.
    bias: float = -4.5
    cosine_weight: float = 10
    hubness_weight: float = -15
    agreement_factor: float = 0.4
    conflict_factor: float = 0.7
    #: In graphs: the text cosine that contributes 0, the cap and the factor on a pair's positive match
    #: weights, and the part of a negative one that is ignored.
    neutral_cosine: float = 0.1
    max_agreement: float = 15
    graph_agreement_factor: float = 0.3
    conflict_tolerance: float = 2


RECORDS = RecordParameters()
