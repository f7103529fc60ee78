"""Searching the pair lists, and searching for an entity's counterpart."""

import pytest

from melt_plugin import read_alignment
from review.client import ReviewClient, build_ontology
from review.stored import restore_review
from server.server_process import run_server

OBO = "http://purl.obolibrary.org/obo/"
KIDNEY = "http://a.example/Kidney"
CLASS_NAMES = (
    "anvil banjo canoe drum easel flute gong harp igloo jeep kettle ladle mitten napkin oboe piano quilt rake"
)


@pytest.fixture(scope="module")
def search_review(server):
    shared_classes = " ".join(f":{name} a owl:Class ." for name in CLASS_NAMES.split())
    source = build_ontology(
        "a", f'{shared_classes} :Kidney a owl:Class . :Vertigo a owl:Class ; rdfs:label "Ménière disease" .'
    )
    target = build_ontology(
        "b",
        f"""{shared_classes} <{OBO}HP_0001251> a owl:Class ; rdfs:label "Meniere disease" .
        :R a owl:Class ; rdfs:label "renal organ" ; skos:altLabel "ren" ;
            skos:definition "It filters blood." .""",
    )
    return ReviewClient.create_matched(server, source=source, target=target)


@pytest.mark.parametrize(
    "query", ["meniere", "MÉNIÈRE dis", "HP:0001251", "hp_0001251", f"{OBO}HP_0001251", "a:Vertigo"]
)
def test_search_finds_term_by_normalized_label_or_id(search_review, query):
    assert search_review.list_pairs("all", search=query) == {("http://a.example/Vertigo", f"{OBO}HP_0001251")}


@pytest.mark.parametrize("query", ["obolibrary", "example", "http"])
def test_namespace_query_matches_nothing(search_review, query):
    assert not any(search_review.get("/tally", search=query)["counts"].values())


def test_counts_reflect_search_and_kind_filters(search_review):
    assert search_review.get("/tally", search="banjo")["counts"]["undecided"] == 1
    assert search_review.get("/tally", search="renal")["counts"]["target"] == len(
        search_review.get("/unmatched/target", search="renal")["items"]
    )
    summary = search_review.get("/tally", kind="instance")
    assert summary["counts"]["all"] == 0 < summary["totals"]["all"]


def test_entity_search_finds_counterpart_without_shared_words(search_review):
    first = search_review.get("/entities/target", like=KIDNEY)[0]
    assert first["term"]["label"] == "renal organ"
    assert {fact["name"]: fact["values"] for fact in first["facts"]} == {
        "synonym": ["ren"],
        "definition": ["It filters blood."],
    }


def test_non_candidates_are_ranked_by_name_similarity(search_review):
    labels = [
        item["term"]["label"] for item in search_review.get("/entities/target", like="http://a.example/flute")
    ]
    assert (labels[0], len(labels)) == ("flute", 20)
    assert max(map(labels.index, ("piano", "harp"))) < min(map(labels.index, ("jeep", "napkin")))


def test_entity_search_returns_entities_matching_most_query_words(search_review):
    results = search_review.get("/entities/target", like=KIDNEY, search="left renal organ")
    assert [item["term"]["label"] for item in results] == ["renal organ"]


def test_entity_search_top_ten_recall_on_anatomy_is_at_least_80_percent(benchmarks, tmp_path):
    case = benchmarks / "anatomy/mouse-human"
    with run_server(tmp_path, "--reviews", tmp_path / "reviews") as server:
        review = ReviewClient.create_matched(
            server, **{side: (case / f"{side}.rdf").read_bytes() for side in ("source", "target")}
        )
        hits = review.compute_search_hits(read_alignment(case / "reference.rdf"))
    assert len(hits) > 50
    assert sum(hits) >= 0.8 * len(hits)


def test_records_are_found_by_value_and_homonyms_are_distinguished(server, store_directory):
    review = ReviewClient(server, restore_review("format-2/records", store_directory))
    (pair,) = review.get("/pairs", show="matched", search="nt-410")["items"]
    assert pair["source"]["label"] == "Norvik Crisp Toaster"
    assert (pair["source"]["qualifier"], pair["target"]["qualifier"]) == (
        "s4: Four slots and a bun rack, model NT-410",
        "",
    )
    assert review.get("/entities/source", search="NT-410")[0]["id"] == "s4"
    assert review.list_pairs("all", search="nt-*") == set()
