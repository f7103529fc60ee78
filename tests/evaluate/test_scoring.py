import pytest
import rdflib

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.common.errors import InputError
from melt_plugin.evaluate import evaluate, macro_average, micro_average


def parse_alignment(text):
    """Build an alignment from tokens such as "a=A" and "b<B"."""
    return Alignment([Correspondence(token[0], token[2:], token[1]) for token in text.split()])


def get_confusion_counts(result):
    return len(result.true_positives), len(result.false_positives), len(result.false_negatives)


@pytest.mark.parametrize(
    ("predicted", "reference", "complete", "partial"),
    [
        ("a=A a=A", "a=A b=B", (1, 0, 1), (1, 0, 1)),
        ("a=A z=Z", "a=A", (1, 1, 0), (1, 0, 0)),
        ("a=Z z=A", "a=A", (0, 2, 1), (0, 2, 1)),
        ("a<A", "a=A", (0, 1, 1), (0, 0, 1)),
        ("a=A", "a=A a=B", (1, 0, 1), (1, 0, 1)),
        ("a=A b=B b<B", "a=A b?B", (1, 0, 0), (1, 0, 0)),
        # MELT ignores a "?" pair only against a complete reference.
        ("a=A a=B", "a=A a?B", (1, 0, 0), (1, 1, 0)),
        ("b=B b=C", "b%B", (0, 2, 1), (0, 1, 0)),
        ("b=B b=C c=D", "b%null", (0, 3, 1), (0, 2, 0)),
    ],
)
def test_confusion_counts_follow_melt_for_complete_and_partial_reference(
    predicted, reference, complete, partial
):
    assert get_confusion_counts(evaluate(parse_alignment(predicted), parse_alignment(reference))) == complete
    assert (
        get_confusion_counts(evaluate(parse_alignment(predicted), parse_alignment(reference), partial=True))
        == partial
    )


def test_match_of_entity_marked_unmatched_is_false_positive(tmp_path):
    Alignment([Correspondence("", "B", "%")]).save(path := tmp_path / "reference.rdf")
    assert get_confusion_counts(evaluate(parse_alignment("b=B c=C"), path, partial=True)) == (0, 1, 0)


def test_metrics_and_averages_have_expected_values():
    first, second = (
        evaluate(parse_alignment("a=A z=Z"), parse_alignment("a=A")),
        evaluate(parse_alignment("a=A"), parse_alignment("a=A b=B c=C d=D")),
    )
    assert (first.precision, first.recall, first.f1, first.recall_plus) == (
        0.5,
        1,
        pytest.approx(2 / 3),
        None,
    )
    assert get_confusion_counts(micro_average([first, second])) == (1, 1, 3)
    macro = macro_average([first, second])
    assert (macro.precision, macro.recall, macro.f1) == (0.75, 0.625, pytest.approx(15 / 22))


def test_empty_alignment_scores_zero():
    result = evaluate(Alignment(), parse_alignment("a=A"))
    assert (result.precision, result.recall, result.f1) == (0, 0, 0)


def test_ignored_prefixes_are_dropped_from_both_alignments():
    assert get_confusion_counts(
        evaluate(parse_alignment("a=A b=Xb"), parse_alignment("a=A c=Xc"), ignore_prefixes=["X"])
    ) == (1, 0, 0)


def test_recall_plus_excludes_equal_labels_and_local_names():
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    source = rdflib.Graph().parse(data=f'<s:1> {label} "valve, Heart"@en . <s:2> {label} "kidney" .')
    target = rdflib.Graph().parse(data=f'<t:1> {label} "Heart_Valve" . <t:2> {label} "ren" .')
    pairs = [("s:1", "t:1"), ("s:#hasPart", "t:/has_part"), ("s:2", "t:2"), ("s:#Car", "t:#Auto")]
    reference = Alignment([Correspondence(*pair) for pair in pairs])
    result = evaluate(Alignment(reference.correspondences[:3]), reference, source=source, target=target)
    assert (result.recall, result.recall_plus) == (0.75, 0.5)
    with pytest.raises(InputError, match="needs both"):
        evaluate(reference, reference, source=source)


@pytest.mark.parametrize(
    ("predicted", "warning"),
    [("A=a B=b", "swapped"), ("x=X", "no source or target"), ("a=X", "no target"), ("", "no cells")],
)
def test_swapped_disjoint_or_empty_alignment_gets_warning(predicted, warning):
    (message,) = evaluate(parse_alignment(predicted), parse_alignment("a=A b=B")).warnings
    assert warning in message


def test_shared_iris_do_not_trigger_swap_warning():
    assert evaluate(parse_alignment("a=a b=b"), parse_alignment("a=a b=b")).warnings == ()


@pytest.mark.parametrize("predicate", ["skos:closeMatch", "skos:broadMatch"])
def test_negated_non_equivalence_is_ignored_in_scoring(predicate):
    negation = Correspondence("b", "B", "?", extra={"predicate_id": predicate, "predicate_modifier": "Not"})
    curated = Alignment([Correspondence("a", "A"), negation])
    assert get_confusion_counts(evaluate(curated, parse_alignment("a=A"))) == (1, 0, 0)
    assert get_confusion_counts(evaluate(parse_alignment("a=A b=B"), curated)) == (1, 1, 0)


@pytest.mark.parametrize("partial", [False, True])
def test_rejection_is_neither_false_positive_nor_false_negative(partial):
    curated = Alignment([Correspondence("a", "A"), Correspondence("b", "B", "%", reviewed=True)])
    assert evaluate(curated, Alignment([Correspondence("a", "A")]), partial).precision == 1
    result = evaluate(Alignment([Correspondence("a", "A"), Correspondence("b", "B")]), curated, partial)
    assert (result.precision, result.recall) == (0.5, 1)
