"""Each kind of feature, tested on the smallest graphs that need it."""

from types import SimpleNamespace

import pytest
import torch

import melt_plugin
from melt_plugin import Alignment, Correspondence
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.context import RerankingState
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.names import NameView
from small_graphs import OBO, build_classes
from turtle_task import NAMESPACES, build_turtle_task

PEOPLE = ("Ada Byron", "Kurt Vogel", "Mina Okafor", "Ravi Shah", "Ines Duarte", "Olaf Berg", "Yuki Mori")


def test_names_differing_in_side_or_number_are_distinguished(match):
    source = build_classes("left kidney", "right kidney", "cervical vertebra 1", "cervical vertebra 2")
    target = build_classes(
        "Kidney, right", "Second cervical vertebra", "Kidneys (left)", "Cervical vertebra III"
    )
    assert set(match(source, target)) == {"c1=c3", "c2=c1", "c4=c2"}


def test_compounds_and_initials_match_expanded_names(match):
    source = build_classes("trainstation", "SC member")
    target = build_classes("train station", "steering committee member", "steering committee", "staff member")
    assert set(match(source, target)) == {"c1=c1", "c2=c2"}


@pytest.mark.parametrize(
    ("scope", "should_match"), [("Exact", True), ("Related", True), ("Broad", False), ("Narrow", False)]
)
def test_only_exact_and_related_synonyms_match(match, scope, should_match):
    source = OBO + build_classes("glorp") + f':c1 obo:has{scope}Synonym "water wheel" .'
    assert ("c1=c1" in match(source, build_classes("water wheel"))) == should_match


def test_merged_class_has_two_counterparts_unless_one_to_one(match):
    graphs = build_classes("pharynx|throat"), build_classes("pharynx", "throat")
    assert set(match(*graphs)) == {"c1=c1", "c1=c2"}
    assert len(match(*graphs, one_to_one=True)) == 1


def test_properties_match_only_if_domains_agree(match):
    def make_graph(domain):
        return (
            f":Ship a owl:Class . :Tree a owl:Class . :age a owl:DatatypeProperty ; rdfs:domain :{domain} ."
        )

    assert "age=age" in match(make_graph("Ship"), make_graph("Ship"))
    assert "age=age" not in match(make_graph("Ship"), make_graph("Tree"))


def test_class_does_not_match_property_with_same_name(match):
    assert not match(":Review a owl:Class .", ":Review a owl:ObjectProperty .")


def test_cross_references_match_dissimilar_names(match):
    source = OBO + build_classes("alpha", "beta") + ':c1 obo:hasDbXref "UBERON:0002113" .'
    source += f":c2 skos:exactMatch <{NAMESPACES[1]}c1> ."
    target = (
        build_classes("hammer", "lantern")
        + ":c2 skos:exactMatch <http://purl.obolibrary.org/obo/UBERON_0002113> ."
    )
    assert set(match(source, target)) == {"c1=c2", "c2=c1"}


def test_dates_and_numbers_match_instances_and_their_schema(match):
    count = len(PEOPLE)
    source = "".join(
        f':e{n} a :Q5 ; :P1 "19{n}0-01-0{n}"^^xsd:date ; :P2 {n}00.0 .\n' for n in range(1, count + 1)
    )
    target = "".join(
        f':x{9 - n} a :K7 ; :A2 "19{n}0-1-{n}T00:00:00Z" ; :A1 {n}E2 .\n' for n in range(1, count + 1)
    )
    expected = {f"e{n}=x{9 - n}" for n in range(1, count + 1)} | {"Q5=K7", "P1=A2", "P2=A1"}
    assert set(match(source, target)) == expected


def test_matches_propagate_to_unnamed_neighbours(match):
    source = "".join(f':e{n} rdfs:label "{name}" ; :P1 :h{n} .\n' for n, name in enumerate(PEOPLE))
    target = "".join(f':x{n} rdfs:label "{name}" ; :R1 :y{9 - n} .\n' for n, name in enumerate(PEOPLE))
    assert {f"h{n}=y{9 - n}" for n in range(len(PEOPLE))} <= set(match(source, target))


def test_name_attribute_is_discovered(match):
    source = "".join(f':e{n} rdfs:label "{name}" .\n' for n, name in enumerate(PEOPLE))
    target = "".join(f':x{n} :P373 "{name}" .\n' for n, name in enumerate(PEOPLE))
    assert set(match(source, target)) == {f"e{n}=x{n}" for n in range(len(PEOPLE))}
    assert not match(source, target, without="discovery")


def test_many_instances_with_same_label_do_not_match(match):
    instances = "".join(f':e{n} a :Thing{{}} ; rdfs:label "Untitled" .\n' for n in range(2000))
    assert not [
        cell for cell in match(instances.replace("{}", "A"), instances.replace("{}", "B")) if cell[0] == "e"
    ]


def test_deprecated_and_excluded_entities_are_not_matched(match):
    source = build_classes("anchor", "rudder", "mast") + ":c1 owl:deprecated true ."
    source += ":c2 <http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment> false ."
    shared = "both:Old a owl:Class ; owl:deprecated true . both:Hull a owl:Class . owl:Thing a owl:Class ."
    seeds = Alignment([Correspondence(NAMESPACES[0] + "c1", NAMESPACES[1] + "c1")])
    correspondences = match(source + shared, build_classes("anchor", "rudder", "mast") + shared, seeds)
    assert set(correspondences) == {"c3=c3", "Hull=Hull"}


def test_deep_cyclic_hierarchy_is_matched(match):
    chain = "".join(f":n{n} rdfs:subClassOf :n{(n + 1) % 5000} .\n" for n in range(5000))
    assert "Harbour=Harbour" in match(
        chain + ":Harbour rdfs:subClassOf :n0 .", chain + ":Harbour a owl:Class ."
    )


def test_background_graph_links_synonyms_unless_unreliable(tmp_path):
    graphs = build_turtle_task(
        tmp_path, build_classes("glorp", "oar", "sail", "keel"), build_classes("snib", "oar", "sail", "keel")
    ).graphs

    def matches_with_background(*labels):
        path = tmp_path / "background.ttl"
        header = "@prefix : <http://third.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        header += "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
        path.write_text(header + build_classes(*labels), encoding="utf-8")
        return (NAMESPACES[0] + "c1", NAMESPACES[1] + "c1") in {
            (cell.source, cell.target) for cell in melt_plugin.match(*graphs, background=[path])
        }

    assert not matches_with_background("oar")
    assert matches_with_background("glorp|snib", "oar")
    assert not matches_with_background("glorp|snib", "oar|sail|keel")


@pytest.mark.parametrize(
    "names",
    [
        ("iron(II) oxide", "iron(III) oxide"),
        ("vitamin B1", "vitamin B12"),
        ("hepatitis B", "hepatitis C"),
        ("age < 18", "age > 18"),
        ("Hodgkin lymphoma", "non-Hodgkin lymphoma"),
        ("hypothyroidism", "hyperthyroidism"),
    ],
)
def test_conflicting_names_do_not_match_without_competitors(match, names):
    assert not match(*map(build_classes, names))


def test_word_order_disambiguates_names_with_same_words(match):
    source, target = (
        build_classes("chocolate milk", "milk chocolate"),
        build_classes("Milk Chocolate", "Chocolate Milk"),
    )
    assert set(match(source, target)) == {"c1=c2", "c2=c1"}


def select_reranked_indices(anchor_count, flatness, name_count):
    """Return the selected indices among 1,200 uncertain pairs, after the first 200, which always are."""
    belief, pairs = (
        torch.linspace(0.5, 0.9, 1200),
        Pairs.from_ids(torch.arange(1200), torch.arange(1200, 2400)),
    )
    view = NameView(
        SimpleNamespace(
            anchors=pairs[:anchor_count],
            compute_flatness=lambda _: belief * 0 + flatness,
            needs_translation=lambda _: belief < 0,
        )
    )
    view._english_name_counts = torch.full((2400,), name_count)
    reranking_state = RerankingState(
        FeatureTable(pairs, {"name.likeness": belief}), belief.logit(), belief, belief.logit()
    )
    return view.select_for_reranking(reranking_state)[200:].nonzero()[:, 0].tolist()


@pytest.mark.parametrize(
    ("anchor_count", "flatness", "name_count", "expected_count"),
    [(10, 0, 3, 100), (600, 1, 1, 100), (600, 0, 1, 0), (600, 1, 2, 0)],
)
def test_reranking_selects_most_uncertain_pairs_without_other_evidence(
    anchor_count, flatness, name_count, expected_count
):
    assert select_reranked_indices(anchor_count, flatness, name_count) == list(range(expected_count))
