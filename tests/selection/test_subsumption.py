"""Broader and narrower correspondences."""

from pathlib import Path

import pytest

import melt_plugin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.matching.selection.subsumption import NAME_CONFIDENCE, find_subsumptions
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.words import split_words
from turtle_task import build_turtle_task, build_weighted_pairs, format_pairs


def compute_subsumptions(directory: Path, source: str, target: str, *matched: str) -> dict[str, float]:
    task = build_turtle_task(directory, source, target)
    names = collect_names(task)
    words = split_words(names)
    pairs, narrower, confidence = find_subsumptions(
        task, names, words, *build_weighted_pairs(task, dict.fromkeys(matched, 0.75))
    )
    cells = zip(format_pairs(task, pairs), narrower.tolist(), confidence.tolist(), strict=True)
    return {cell.replace("=", "<" if is_narrower else ">"): value for cell, is_narrower, value in cells}


def declare_classes(*names: str) -> str:
    return "".join(f":{name} a owl:Class ." for name in names)


def test_counterpart_is_inherited_from_nearest_matched_ancestor(tmp_path: Path) -> None:
    source = ":Pug rdfs:subClassOf :Dog . :Dog rdfs:subClassOf :Mammal . :Mammal rdfs:subClassOf :Animal ."
    target = ":Mammalia rdfs:subClassOf :Beast . :Bird rdfs:subClassOf :Beast ."
    assert compute_subsumptions(tmp_path, source, target, "Mammal=Mammalia", "Animal=Beast") == {
        "Pug<Mammalia": 0.75,
        "Dog<Mammalia": 0.75,
        "Animal>Bird": 0.75,
    }


def test_only_most_specific_counterparts_are_returned(tmp_path: Path) -> None:
    source = ":Dog rdfs:subClassOf :Mammal, :Animal, :Pet ."
    target = ":Mammal rdfs:subClassOf :Animal ." + declare_classes("Pet")
    cells = compute_subsumptions(tmp_path, source, target, "Mammal=Mammal", "Animal=Animal", "Pet=Pet")
    assert set(cells) == {"Dog<Mammal", "Dog<Pet"}


def test_skos_and_property_hierarchies_give_subsumptions(tmp_path: Path) -> None:
    source = ":Flint skos:broader :Stone . :mother rdfs:subPropertyOf :parent ."
    target = ":Rock a skos:Concept . :forebear a owl:ObjectProperty ."
    assert set(compute_subsumptions(tmp_path, source, target, "Stone=Rock", "parent=forebear")) == {
        "Flint<Rock",
        "mother<forebear",
    }


def test_parts_and_instances_are_not_narrower(tmp_path: Path) -> None:
    source = (
        ":Valve rdfs:subClassOf [ owl:onProperty :partOf ; owl:someValuesFrom :Heart ] . :mine a :Heart ."
    )
    assert compute_subsumptions(tmp_path, source, declare_classes("Heart"), "Heart=Heart") == {}


def test_cyclic_hierarchy_terminates(tmp_path: Path) -> None:
    source = ":Car rdfs:subClassOf :Auto . :Auto rdfs:subClassOf :Car, :Vehicle ."
    assert set(compute_subsumptions(tmp_path, source, declare_classes("Vehicle"), "Vehicle=Vehicle")) == {
        "Car<Vehicle",
        "Auto<Vehicle",
    }


def test_name_is_narrower_than_longest_name_it_extends(tmp_path: Path) -> None:
    cells = compute_subsumptions(
        tmp_path, declare_classes("Left_renal_artery"), declare_classes("Artery", "Renal_artery", "Left")
    )
    assert cells == {"Left_renal_artery<Renal_artery": NAME_CONFIDENCE}


@pytest.mark.parametrize(
    "name", ["Artery_wall", "Wall_of_artery", "Vein_or_artery", "Non_artery", "Arteries"]
)
def test_other_heads_and_non_restrictive_words_give_no_subsumption(tmp_path: Path, name: str) -> None:
    assert compute_subsumptions(tmp_path, declare_classes(name), declare_classes("Artery")) == {}


def test_hierarchy_overrides_name_based_subsumption(tmp_path: Path) -> None:
    source = ":Cell rdfs:subClassOf :Generic_cell ."
    assert compute_subsumptions(tmp_path, source, declare_classes("Cell"), "Cell=Cell") == {}


def test_disjointness_overrides_name_based_subsumption(tmp_path: Path) -> None:
    source = ":Sea_horse rdfs:subClassOf :Fish ."
    target = ":Fish owl:disjointWith :Horse ."
    assert set(compute_subsumptions(tmp_path, source, target, "Fish=Fish")) == {"Sea_horse<Fish"}


def match_with_subsumption(directory, source, target, **settings):
    graphs = build_turtle_task(directory, source, target).graphs
    alignment = melt_plugin.match(*graphs, subsumption=True, **settings)
    return {f"{split_iri(c.source)[1]}{c.relation}{split_iri(c.target)[1]}" for c in alignment}


def test_source_is_limited_to_three_rows_with_direct_children_first(tmp_path):
    target = ":Pug rdfs:subClassOf :Dog . :Terrier rdfs:subClassOf :Dog ."
    target += "".join(f":{breed} rdfs:subClassOf :Terrier ." for breed in ("Airedale", "Cairn", "Norfolk"))
    assert match_with_subsumption(tmp_path, declare_classes("Dog"), target) == {
        "Dog=Dog",
        "Dog>Pug",
        "Dog>Terrier",
    }


def test_term_without_hierarchy_is_narrower_than_parent_of_nearest_names(tmp_path):
    target = "".join(f":{part}_fracture rdfs:subClassOf :Injury ." for part in ("Wrist", "Ankle", "Elbow"))
    target += declare_classes("Fever", "Rash")
    assert "Knee_fracture<Injury" in match_with_subsumption(
        tmp_path, declare_classes("Knee_fracture"), target
    )
    assert not match_with_subsumption(tmp_path, declare_classes("Invoice"), target)
