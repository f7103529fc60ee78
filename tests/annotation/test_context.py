import pytest

from melt_plugin import InputError, annotate
from melt_plugin.cli import main
from melt_plugin.preprocess.normalization.denial import contradicts


@pytest.mark.parametrize(
    ("term", "name", "expected"),
    [
        *(
            (term, "anemia", True)
            for term in ("no anemia", "anemia (absent)", "anemia: no", "anemia ruled out")
        ),
        *((term, "chest pain", True) for term in ("denies chest pain", "negative for chest pain")),
        ("no heart attack", "myocardial infarction", True),
        ("smoker", "never smoker", True),
        ("nonallergic asthma", "allergic asthma", True),
        ("CD8- T cell", "CD8-positive T cell", True),
        ("nonallergic asthma", "asthma", False),
        ("diabetes without complications", "diabetes", False),
        ("breast cancer, ER negative", "breast cancer", False),
        ("asthma, not otherwise specified", "asthma", False),
        ("never smoker", "non-smoker", False),
        ("CD14+ CD16- cell", "CD14-positive CD16-negative cell", False),
    ],
)
def test_contradiction_depends_on_scope_of_denial(term, name, expected):
    assert contradicts(term, name) == expected


def test_denied_term_is_neither_same_nor_narrower(disease_ontology):
    rows = annotate(["anemia (negative)", "acne, not present", "denies asthma"], disease_ontology, top=3)
    assert {row.relation for row in rows} == {"?"}


def test_symbol_in_same_case_wins(write_file):
    ontology = write_file("t.csv", "id,label,synonyms\n1,tin,Sn\n2,sulfur nitride,SN\n3,silicon,Si\n")
    best = [(row.target, row.relation) for row in annotate(["Sn", "SN", "SI"], ontology, top=1)]
    assert best == [("1", "="), ("2", "="), ("3", "?")]


def test_definition_and_category_columns_choose_between_homonyms(write_file):
    rows = "1,bird,,\n2,crane,1,\n3,machine,,\n4,crane,3,\n5,seal,,A marine mammal with flippers.\n"
    ontology = write_file(
        "t.csv", "id,label,parent,definition\n" + rows + "6,gasket,,A ring that stops leaks.\n"
    )
    rows = "a,crane,wildlife,\nb,crane,construction equipment,\nc,seal,,a ring that stops leaks\n"
    best = annotate(write_file("s.csv", "id,name,category,definition\n" + rows), ontology, top=1)
    assert [row.target for row in best] == ["2", "4", "6"]


def test_related_synonym_is_not_same_and_unlabelled_term_shows_its_synonym(write_file):
    stanzas = ['id: X:1\nname: harbour\nsynonym: "marina" RELATED []', 'id: X:2\nsynonym: "pier" EXACT []']
    ontology = write_file("t.obo", "".join(f"[Term]\n{stanza}\n\n" for stanza in stanzas))
    best = [(row.target_label, row.relation) for row in annotate(["marina", "pier"], ontology, top=1)]
    assert best == [("harbour", "?"), ("pier", "=")]


def test_several_ontologies_are_merged_and_named(disease_ontology, write_file, capsys):
    plants = write_file("plants.obo", "[Term]\nid: P:1\nname: turnip\n")
    terms = write_file("s.csv", "id,label,score,ward\n1,turnip,7,A\n2,acne,8,B\n3,xylophone,9,C\n")
    options = ["--top", "1", "--keep-columns", "--threshold", "0.5"]
    assert main(["annotate", str(terms), str(disease_ontology), str(plants), *options]) == 0
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [[row[4], *row[7:]] for row in rows] == [
        ["target_label", "ontology", "input_score", "ward"],
        ["turnip", "plants.obo", "7", "A"],
        ["acne", "clinic.obo", "8", "B"],
        ["", "", "9", "C"],
    ]


def test_prefix_and_branch_limit_targets(disease_ontology, write_file):
    plants = write_file("plants.obo", "[Term]\nid: P:1\nname: turnip\n")
    rows = annotate(["acne"], [plants, disease_ontology], target_branch="X:1")
    assert {row.target_label for row in rows} == {"asthma", "allergic asthma"}
    assert [
        row.target_label for row in annotate(["acne"], [plants, disease_ontology], target_prefix="P:")
    ] == ["turnip"]
    for ontology in (plants, [plants, disease_ontology]):
        with pytest.raises(InputError, match="Q:"):
            annotate(["acne"], ontology, target_prefix="Q:")


def test_alignment_omits_weak_candidates_unless_threshold_is_given(disease_ontology):
    annotations = annotate(["xylophone"], disease_ontology, top=2)
    assert [cell.relation for cell in annotations.to_alignment()] == ["%"]
    assert [cell.relation for cell in annotations.above(0).to_alignment()] == ["?", "?"]
