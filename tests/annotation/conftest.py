import pytest

import melt_plugin


@pytest.fixture
def write_file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def disease_ontology(tmp_path_factory):
    """The path of a small OBO ontology of diseases.

    Each item of `terms` is a name, a parent and any extra lines.
    """
    terms = [
        ("disease", None),
        ("asthma", "disease", 'synonym: "bronchial asthma" EXACT []'),
        ("allergic asthma", "asthma"),
        ("Crohn disease", "disease"),
        ("acne", "disease"),
        ("anterior cutaneous nerve entrapment syndrome", "disease", 'synonym: "ACNES" EXACT []'),
        ("diabetes mellitus", "disease"),
        ("type 1 diabetes mellitus", "diabetes mellitus"),
        ("type 2 diabetes mellitus", "diabetes mellitus"),
        ("kidney failure", "disease"),
        ("kidney cyst", "disease"),
        ("anemia", "disease"),
        ("preeclampsia", "disease"),
        ("hypertension", "disease", 'synonym: "HIP" EXACT []'),
        ("gastritis", "disease", 'synonym: "stomach trouble" BROAD []'),
        ("dyspepsia", "disease", 'synonym: "heartburn after meals" NARROW []'),
        ("myocardial infarction", "disease"),
        ("Sjögren syndrome", "disease"),
        ("tuberculosis", "disease"),
        (
            "obsolete phthisis",
            None,
            "is_obsolete: true",
            "replaced_by: X:20",
            'synonym: "white plague" EXACT []',
        ),
        ("obsolete consumption", None, "is_obsolete: true", "replaced_by: X:18"),
        ("hysteria", None, "is_obsolete: true"),
        ("obsolete dropsy", None, "is_obsolete: true", "replaced_by: Y:1"),
    ]
    ids = {name: f"X:{number}" for number, (name, *_) in enumerate(terms)}
    stanzas = (
        "\n".join(
            [
                "[Term]",
                f"id: {ids[name]}",
                f"name: {name}",
                *[f"is_a: {ids.get(parent)}"] * bool(parent),
                *extra_lines,
            ]
        )
        for name, parent, *extra_lines in terms
    )
    path = tmp_path_factory.mktemp("clinic") / "clinic.obo"
    path.write_text("format-version: 1.4\n\n" + "\n\n".join(stanzas) + "\n", encoding="utf-8")
    return path


@pytest.fixture
def rank_candidates(disease_ontology):
    """A function that returns the `top` candidates of one term, as (label, relation) tuples."""
    return lambda term, top=5: [
        (row.target_label, row.relation) for row in melt_plugin.annotate([term], disease_ontology, top)
    ]
