"""A property never equals its inverse."""

import pytest

from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.voice import parse_voice, score_opposition
from small_graphs import FIRST_NAMES, LAST_NAMES

INVERSE_NAMES = """hasPart/isPartOf members/memberOf owns/ownedBy hasOwner/owns authorOf/authoredBy
contains/containedIn references/isReferencedBy locationOf/locatedIn refersTo/referredToBy bought/boughtBy
influenced/influencedBy hasSupplier/isSupplierFor hasReview/isReviewOfPaper hasPart/inverse_of_has_part
directlyPrecedes/directlyPrecededBy hasParticipant/participatesIn sponsors/sponsoredBy sells/soldBy"""
PARALLEL_NAMES = """hasAuthor/author hasAuthor/writtenBy creators/createdBy sponsor/sponsoredBy owns/ownerOf
partOf/isPartOf derivesFrom/derivedFrom belongsTo/ownedBy hasSibling/siblingOf hasLocation/locatedIn
members/hasMember dateOfBirth/birthDate produces/hasProduct founded/foundedIn isMadeOf/hasMaterial"""
CLASSES = ":Club a owl:Class . :Player a owl:Class .\n"


def declare_property(name, domain=None, range_=None):
    signature = f"; rdfs:domain :{domain} ; rdfs:range :{range_}" if domain else ""
    return f"{CLASSES}:{name} a owl:ObjectProperty {signature} .\n"


@pytest.mark.parametrize("names", INVERSE_NAMES.split() + PARALLEL_NAMES.split())
def test_voices_are_opposite_only_for_inverse_names(names):
    voices = [parse_voice(normalize_name(name)) for name in names.split("/")]
    is_opposite = all(voices) and score_opposition(*voices) > 0
    assert is_opposite == (names in INVERSE_NAMES.split())


def test_property_does_not_match_inverse_name_unless_symmetric(match):
    source, target = declare_property("hasSubTask"), declare_property("isSubTaskOf")
    assert "hasSubTask=isSubTaskOf" not in match(source, target)
    assert "hasSubTask=isSubTaskOf" in match(source + ":hasSubTask a owl:SymmetricProperty .", target)


def test_equal_names_do_not_match_with_exchanged_domain_and_range(match):
    hierarchy = ":Club rdfs:subClassOf :Agent . :Player rdfs:subClassOf :Agent ."
    source = declare_property("link", "Club", "Player") + hierarchy
    assert "link=link" not in match(source, declare_property("link", "Player", "Club") + hierarchy)


def test_domain_and_range_overrule_voice(match):
    graphs = (declare_property(name, "Club", "Player") for name in ("teamMember", "teamMemberOf"))
    assert "teamMember=teamMemberOf" in match(*graphs)


def test_property_does_not_match_its_declared_inverse(match):
    target = declare_property("linkTarget")
    source = declare_property("linksTarget")
    assert "linksTarget=linkTarget" in match(source, target)
    inverse = ":linksTarget owl:inverseOf <http://target.example/linkTarget> ."
    assert "linksTarget=linkTarget" not in match(source + inverse, target)


@pytest.mark.parametrize("is_reversed", [False, True])
def test_instances_decide_direction_of_equal_names(match, is_reversed):
    names = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
    people = "".join(f':Person{n} rdfs:label "{name}" .\n' for n, name in enumerate(names))
    people += ':p a owl:ObjectProperty ; rdfs:label "mentoring" .\n'
    source, target = (
        people + "".join(f":Person{n + flip} :p :Person{n + 1 - flip} ." for n in range(0, 20, 2))
        for flip in (0, is_reversed)
    )
    assert ("p=p" in match(source, target)) != is_reversed


def test_domain_hint_prefers_property_of_same_domain(match):
    classes = ":Company a owl:Class . :Product a owl:Class . :Offer a owl:Class .\n"
    source = classes + ":offers a owl:ObjectProperty ; rdfs:domain :Company ; rdfs:range :Offer ."
    offers, makes_offer = (
        f":{name} a owl:ObjectProperty ; <https://schema.org/domainIncludes> :{domain} ;"
        " <https://schema.org/rangeIncludes> :Offer .\n"
        for name, domain in (("offers", "Product"), ("makesOffer", "Company"))
    )
    assert "offers=makesOffer" in match(source, classes + offers + makes_offer)
    assert "offers=offers" in match(source, classes + offers)
