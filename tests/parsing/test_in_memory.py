"""Matching ontologies that exist only in memory."""

import owlready2

from melt_plugin import match, read_alignment


def build_zoo_ontology(world, iri, names, label):
    """Return an ontology with classes under one parent, an object property and an individual."""
    ontology = world.get_ontology(iri)
    with ontology:
        parent = type(names[0], (owlready2.Thing,), {})
        children = [type(name, (parent,), {}) for name in names[1:-2]]
        relation = type(names[-2], (owlready2.ObjectProperty,), {"domain": [parent], "range": [parent]})
        children[0].is_a.append(relation.some(children[1]))
        children[-1].label = [owlready2.locstr(label, "en")]
        children[0](names[-1])
    return ontology


def test_owlready2_ontologies_in_one_world_match_without_mutation(tmp_path):
    world = owlready2.World()
    source_names = ["Animal", "Lion", "Zebra", "C17", "preysOn", "Elsa"]
    target_names = ["Animals", "lion", "zebras", "X99", "preys_on", "elsa"]
    source = build_zoo_ontology(world, "http://example.org/zoo#", source_names, "polar bear")
    target = build_zoo_ontology(world, "http://example.org/park#", target_names, "Polar Bear")
    original_triples = sorted(map(repr, world.get_triples()))
    alignment = match(source, target)
    assert {(world[cell.source], world[cell.target]) for cell in alignment} == {
        (source[source_name], target[target_name])
        for source_name, target_name in zip(source_names, target_names, strict=True)
    }
    assert sorted(map(repr, world.get_triples())) == original_triples
    alignment.save(tmp_path / "found.rdf")
    assert read_alignment(tmp_path / "found.rdf").source_iri == "http://example.org/zoo"
