"""Ancestors and definitions decide between equal or similar names, as far as the anchors agree in them."""

import pytest
import torch

import melt_plugin
from melt_plugin.matching.scoring.reweighting import SimilarityModel
from melt_plugin.matching.views import context_evidence
from small_graphs import BRANCHES, build_definitions, build_taxonomy

SHARED_PAIRS = {f"{name}={name}" for parent, children in BRANCHES.items() for name in (parent, *children)}
HOMONYM_PARENTS = ({"crane": "bird", "bass": "fish"}, {"crane": "vehicle", "bass": "instrument"})


def get_equal_pairs(*names):
    return {f"{name}={name}" for name in names}


@pytest.mark.parametrize("effort", ["fast", "balanced", "best"])
def test_homonyms_are_rejected_when_anchors_agree_in_ancestors(match, effort):
    graphs = (build_taxonomy(parents) for parents in HOMONYM_PARENTS)
    assert set(match(*graphs, effort=effort)) == SHARED_PAIRS


def test_equal_names_match_when_hierarchies_follow_different_principles(match):
    names = [name for children in BRANCHES.values() for name in children]
    by_price = "".join(
        f":{name} rdfs:subClassOf :{('cheap', 'expensive')[index % 2]} ." for index, name in enumerate(names)
    )
    assert get_equal_pairs(*names) <= set(match(build_taxonomy({}), by_price))


def test_agreeing_definitions_outweigh_different_ancestors(match):
    source = build_taxonomy({"tomato": "fruit"}) + build_definitions(tomato="A red berry eaten in salads.")
    target = build_taxonomy({"tomato": "vehicle"}) + build_definitions(tomato="A red berry used for salad.")
    assert "tomato=tomato" in match(source, target)
    assert "tomato=tomato" not in match(source, target, without="definition")


def test_roots_are_compared_by_their_children(match):
    source = build_taxonomy({"sonata": "scale", "melody": "scale"})
    target = build_taxonomy({"weighbridge": "scale", "kilogram": "scale"})
    assert set(match(source, target)) == SHARED_PAIRS


def test_definition_selects_one_of_two_classes_with_same_label(match):
    source = ':a rdfs:label "bark" . :b rdfs:label "bark" .' + build_definitions(
        a="The sharp cry of a dog.", b="The outer layer of a tree's trunk."
    )
    target = ':x rdfs:label "bark" .' + build_definitions(x="The tough covering of the trunk of a tree.")
    assert set(match(source, target)) == {"b=x"}


@pytest.mark.parametrize(
    ("definition", "should_match"),
    [
        ("A motor vehicle that carries a few passengers.", True),
        ("The cabin of a lift in a mine shaft.", False),
    ],
)
def test_thesaurus_synonyms_match_only_if_definitions_agree(match, definition, should_match):
    source = build_definitions(automobile="A road vehicle with four wheels and an engine.")
    assert ("automobile=car" in match(source, build_definitions(car=definition))) == should_match


def test_word_added_to_name_is_forgiven_only_if_definition_is_restated(match):
    source = build_definitions(weight="How heavy the parcel is, in kilograms.")
    assert match(source, build_definitions(shipmentWeight="How heavy a parcel is, given in kilograms."))
    assert not match(source, build_definitions(shipmentWeight="The priority of a delivery in a ranking."))


def test_parent_of_unrelated_classes_does_not_refute_them(match):
    names = [f"{a}_{b}" for a in ("red", "grey", "royal", "dwarf") for b in ("crane", "swan", "duck", "wren")]
    common = {f"{a}_{b}": parent for a in ("wild", "tame") for parent in BRANCHES for b in BRANCHES[parent]}
    graphs = (build_taxonomy(common | dict.fromkeys(names, parent)) for parent in ("bird", "miscellaneous"))
    assert get_equal_pairs(*names) <= set(match(*graphs))


def test_budget_is_spent_on_most_different_contexts_except_at_best_effort(match, monkeypatch):
    monkeypatch.setitem(context_evidence._CPU_BUDGETS, "ancestors", 1)
    graphs = [build_taxonomy(parents) for parents in HOMONYM_PARENTS]
    assert len(get_equal_pairs("crane", "bass") & set(match(*graphs))) == 1
    assert not get_equal_pairs("crane", "bass") & set(match(*graphs, effort="best"))


def test_disagreement_counts_less_when_matches_vary_more():
    def compute_ratio(of_matches):
        model = SimilarityModel.from_samples(of_matches, torch.full((50,), 0.1), prior_std_dev=0.3)
        return model.compute_log_likelihood_ratio(torch.tensor(0.1))

    assert compute_ratio(torch.linspace(0.8, 1, 50)) < -8
    assert -2 < compute_ratio(torch.linspace(0, 1, 50)) < 0
    assert compute_ratio(torch.linspace(0, 0.2, 50)).abs() < 0.5


def test_closer_definition_outweighs_exact_label(match):
    source = ':a rdfs:label "meadow(s)" . :b rdfs:label "meadow" .' + build_definitions(
        a="A field of grass that is cut for hay.", b="A bed of seagrass in shallow water."
    )
    target = ':x rdfs:label "meadow" .' + build_definitions(x="A grassy field that is mown for hay.")
    assert set(match(source, target)) == {"a=x"}


def test_ancestors_are_not_encoded_given_many_anchors(examples, monkeypatch):
    exact_flags, compare_ancestors = [], context_evidence.compare_ancestors

    def record_flag(context, source, target, exact):
        exact_flags.append(exact)
        return compare_ancestors(context, source, target, exact)

    monkeypatch.setattr(context_evidence, "compare_ancestors", record_flag)
    melt_plugin.match(*examples)
    assert any(exact_flags)
    exact_flags.clear()
    monkeypatch.setattr(context_evidence, "_MIN_WORD_VECTOR_ANCHORS", 1)
    melt_plugin.match(*examples)
    assert exact_flags and not any(exact_flags)
