import pytest

from melt_plugin import Annotation, InputError, annotate, load_graph
from melt_plugin.annotation import stages
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL

OBO = "http://purl.obolibrary.org/obo/"
EXPECTED_TOP_CANDIDATES = [
    ("Asthma", "asthma", "="),
    ("bronchial asthma", "asthma", "="),
    ("asthma, unspecified", "asthma", "="),
    ("Asthma NOS", "asthma", "="),
    ("Asthma (J45.9)", "asthma", "="),
    ("ALLERGIC_ASTHMA", "allergic asthma", "="),
    ("Other asthma", "asthma", "<"),
    ("severe childhood asthma", "asthma", "<"),
    ("asthma (not allergic)", "asthma", "<"),
    ("Crohn s disease", "Crohn disease", "="),
    ("crohns disease", "Crohn disease", "="),
    ("Acne", "acne", "="),
    ("ACNES", "anterior cutaneous nerve entrapment syndrome", "="),
    ("diabetes mellitus type II", "type 2 diabetes mellitus", "="),
    ("type 3 diabetes mellitus", "diabetes mellitus", "<"),
    ("renal/kidney failure", "kidney failure", "="),
    ("indigestion / dyspepsia", "dyspepsia", "="),
    ("Gastritis and duodenitis", "gastritis", "<"),
    ("acne / tuberculosis", "acne", ">"),
    ("stomach trouble", "gastritis", ">"),
    ("heartburn after meals", "dyspepsia", "<"),
    ("hip", "hypertension", "="),
    ("allergic asthma grade 2", "allergic asthma", "<"),
    ("diabetis mellitus", "diabetes mellitus", "="),
    ("anaemia", "anemia", "="),
    ("pre-eclampsia", "preeclampsia", "="),
    ("tuberculsois", "tuberculosis", "="),
    ("Myocardial infarction (MI)", "myocardial infarction", "="),
    ("sjogren's syndrome", "Sjögren syndrome", "="),
]


@pytest.mark.parametrize(("term", "label", "relation"), EXPECTED_TOP_CANDIDATES)
def test_top_candidate_has_expected_label_and_relation(rank_candidates, term, label, relation):
    assert rank_candidates(term)[0] == (label, relation)


@pytest.mark.parametrize("term", ["hypotension", "no asthma", "migraine"])
def test_lexically_similar_term_is_not_equivalent(rank_candidates, term):
    assert "=" not in dict(rank_candidates(term)).values()


def test_possible_typo_in_rare_word_retrieves_term_without_equivalence(write_file):
    ontology = write_file("drugs.csv", "id,label\n1,fluorobenzonitrile\n2,water\n3,fluorine\n")
    best = annotate(["fluorobenzonitrite"], ontology)[0]
    assert (best.target, best.relation) == ("1", "?")


def test_lower_ranked_candidates_get_relations_from_hierarchy(rank_candidates):
    relation_by_label = dict(rank_candidates("diabetes mellitus", 19))
    assert [relation_by_label[name] for name in ("type 1 diabetes mellitus", "disease", "acne")] == [
        ">",
        "<",
        "?",
    ]


def test_rows_keep_input_order_including_rows_without_words(disease_ontology):
    annotations = annotate(["asthma", "", "migraine", "???", None, "asthma"], disease_ontology, top=2)
    assert [(row.source, row.rank) for row in annotations] == [
        *(("1", 1), ("1", 2), ("2", 1), ("3", 1), ("3", 2), ("4", 1), ("5", 1), ("6", 1), ("6", 2))
    ]
    assert annotations[0].target == annotations[7].target == OBO + "X_1"
    assert annotations[0].score > 0.9 > annotations[1].score > 0.1 > annotations[3].score
    assert annotations[5] == Annotation("4", "???", 1, "", "", "", 0)
    assert list(annotate([], disease_ontology)) == []


def test_annotation_of_row_is_independent_of_other_rows(disease_ontology, monkeypatch):
    terms = [term for term, _, _ in EXPECTED_TOP_CANDIDATES] + [
        "preeclampsia",
        "Sjögren",
        "cyst (disorder)",
        "kidneycyst",
        "ALL",
    ]
    terms += [f"{name} (disorder)" for name in ("ACNE", "ANEMIA", "SHOUTED DISEASE")]

    def annotate_batches(*batches):
        rows = [row for batch in batches for row in annotate(batch, disease_ontology)]
        return {(row.source_label, row.rank): (row.target, row.relation, round(row.score, 2)) for row in rows}

    expected = annotate_batches(terms)
    assert expected == annotate_batches(*([term] for term in terms))
    monkeypatch.setattr(stages, "_CANDIDATES_PER_BATCH", 100)
    assert expected == annotate_batches(terms[::-1])


def test_deprecated_term_is_substituted_by_its_replacement(disease_ontology):
    annotations = annotate(
        ["phthisis", "white plague", "consumption", "dropsy", "hysteria"], disease_ontology, top=100
    )
    assert [row.target for row in annotations if row.rank == 1][:4] == [OBO + "X_18"] * 3 + [OBO + "Y_1"]
    assert not {row.target for row in annotations} & {f"{OBO}X_{number}" for number in range(19, 23)}


def test_annotation_terminates_on_parent_or_replacement_cycle(write_file):
    stanzas = [
        "id: X:1\nname: cat\nis_a: X:2",
        "id: X:2\nname: feline\nis_a: X:1",
        "id: X:3\nname: puss\nis_obsolete: true\nreplaced_by: X:4",
        "id: X:4\nname: moggy\nis_obsolete: true\nreplaced_by: X:3",
    ]
    ontology = write_file("cats.obo", "".join(f"[Term]\n{stanza}\n\n" for stanza in stanzas))
    assert [row.target_label for row in annotate(["cat", "puss"], ontology)][:2] == ["cat", "feline"]


def test_loaded_skos_graph_is_accepted_as_ontology(write_file):
    ontology = write_file(
        "trades.ttl",
        """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://trades.example/> .
        :t1 a skos:Concept ; skos:prefLabel "physician"@en, "Arzt"@de .
        :t2 a skos:Concept ; skos:prefLabel "baker"@en, "Bäcker"@de .
        :t3 a skos:Concept ; skos:prefLabel "lawyer"@en .""",
    )
    annotations = annotate(["Bäcker", "attorney"], load_graph(ontology), top=1)
    assert [(row.target_label, row.relation) for row in annotations] == [("baker", "="), ("lawyer", "=")]


@pytest.mark.parametrize(
    ("terms", "language", "expect_multilingual"),
    [
        (["Nierenversagen", "Blutarmut bei Kindern", "Bluthochdruck", "Entzündung der Lunge"], None, True),
        (["Nierenversagen"], "de", True),
        (["Sjögren", "Ménière", "Behçet"], None, False),
    ],
)
def test_multilingual_model_is_selected_only_for_other_language(
    disease_ontology, monkeypatch, terms, language, expect_multilingual
):
    english_flags = []
    monkeypatch.setattr(
        stages, "choose_model", lambda english, monolingual: english_flags.append(english) or ENGLISH_MODEL
    )
    assert len(annotate(terms, disease_ontology, top=1, source_language=language)) == len(terms)
    assert english_flags == [not expect_multilingual]


def test_cross_lingual_terms_are_compared_by_embedding(disease_ontology):
    """The English encoder substitutes for the multilingual one, and paraphrases for translations."""
    terms = ["heart attack", "high blood pressure"]
    annotations = annotate(terms, disease_ontology, top=1, source_language="de", model=ENGLISH_MODEL)
    assert [row.target_label for row in annotations] == ["myocardial infarction", "hypertension"]


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        (["asthma"], {"top": 0}, "give a whole number from 1 to 1000"),
        (["asthma"], {"column": "label"}, "has no columns"),
        (["asthma", ["acne"]], {}, "term 2 is of type list"),
        ("asthma", {}, "asthma: no such file"),
    ],
)
def test_invalid_arguments_raise_input_error(disease_ontology, terms, options, message):
    with pytest.raises(InputError, match=message):
        annotate(terms, disease_ontology, **options)
