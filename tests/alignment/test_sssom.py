"""SSSOM conformance, against the specification and against sssom-py."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from melt_plugin import Alignment, Correspondence, InputError, match, read_alignment
from melt_plugin.alignment.provenance import add_provenance, get_tool_metadata
from melt_plugin.common.io.identifiers import id_to_iri

pytestmark = pytest.mark.filterwarnings("ignore:::sssom.util")

S, T, SET = "http://example.org/s/", "http://example.org/t/", "https://example.org/set"
METADATA = f"""\
curie_map:
  s: {S}
  t: {T}
  who: http://example.org/people/
mapping_set_id: {SET}
license: https://example.org/licence
mapping_set_title: Organs
creator_id:
  - who:1
subject_source: s:v1
"""
ROWS = """\
subject_id\tsubject_label\tsubject_type\tpredicate_id\tpredicate_modifier\tobject_id\tmapping_justification\t\
confidence\tauthor_id\tcomment
s:1\tcœur\t\towl:equivalentClass\t\tt:1\tsemapv:LexicalMatching\t0.9\t\ta "first" look
s:1\tcœur\t\towl:equivalentClass\t\tt:1\tsemapv:ManualMappingCuration\t\twho:1|who:2\t
s:2\t\t\tskos:exactMatch\tNot\tt:2\tsemapv:ManualMappingCuration\t1\t\t
s:3\t\t\tskos:broadMatch\tNot\tt:3\tsemapv:ManualMappingCuration\t1\t\t
s:4\t\t\tskos:exactMatch\t\tsssom:NoTermFound\tsemapv:ManualMappingCuration\t1\t\t
"""
LITERAL_ROW = "\theart attack\trdfs literal\tskos:exactMatch\t\tt:5\tsemapv:LexicalMatching\t0.5\t\t\n"
TSV = "".join(f"#{line}\n" for line in METADATA.splitlines()) + ROWS


@pytest.fixture
def read_document(tmp_path):
    def read_content(content, name="given"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignment(path)

    return read_content


@pytest.fixture
def get_set_id(read_document):
    return lambda alignment: read_document(alignment.serialize("sssom")).metadata["mapping_set_id"]


def normalize_alignment(alignment):
    cells = [
        (
            cell.source,
            cell.relation,
            cell.target,
            cell.confidence,
            cell.confidence_stated,
            cell.source_label,
            cell.justification,
            sorted((slot, sorted(text.split("|"))) for slot, text in cell.extra.items()),
        )
        for cell in alignment
    ]
    return sorted(cells), alignment.source_iri, {**alignment.metadata, "curie_map": None}


@pytest.mark.parametrize("form", ["json", "turtle", "rdfxml", "owl"])
def test_sssom_py_json_and_rdf_output_reads_same_as_tsv(form, read_document, get_set_id):
    from sssom import parsers, writers

    parsed, serialized = parsers.parse_sssom_table(io.StringIO(TSV), propagate=False), io.StringIO()
    if form == "json":
        writers.write_json(parsed, serialized)
    elif form == "owl":
        writers.write_owl(parsed, serialized, "turtle")
    else:
        text = writers.to_rdf_graph(parsed, hydrate=True).serialize(format=form.removeprefix("rdf"))
        # rdflib declares in RDF/XML only the prefixes of predicates.
        serialized.write(text.replace("<rdf:RDF", '<rdf:RDF xmlns:who="http://example.org/people/"'))
    alignment = read_document(serialized.getvalue())
    assert normalize_alignment(alignment) == normalize_alignment(read_document(TSV))
    assert (alignment.format, get_set_id(alignment)) == ("sssom", SET)


@pytest.mark.parametrize(
    "document",
    [
        TSV.partition("s:1\t")[0] + LITERAL_ROW,
        json.dumps(
            {
                "curie_map": {"t": T},
                "subject_type": "rdfs literal",
                "mappings": [
                    {
                        "subject_label": "heart attack",
                        "predicate_id": "skos:exactMatch",
                        "object_id": "t:5",
                        "confidence": 0.5,
                    }
                ],
            }
        ),
        f"""PREFIX sssom: <https://w3id.org/sssom/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
        <{SET}> a sssom:MappingSet ; sssom:mappings [ a owl:Axiom ; sssom:subject_label "heart attack" ;
          sssom:subject_type <http://www.w3.org/2000/01/rdf-schema#Literal> ; sssom:confidence 0.5 ;
          owl:annotatedProperty <http://www.w3.org/2004/02/skos/core#exactMatch> ;
          owl:annotatedTarget <{T}5> ] .""",
    ],
    ids=["TSV", "JSON", "RDF"],
)
def test_literal_subject_is_identified_by_label(document, read_document):
    alignment = read_document(document)
    assert list(alignment) == [Correspondence(id_to_iri("heart attack"), T + "5", "=", 0.5)]
    assert b"\n\theart attack\tskos:exactMatch\t" in alignment.serialize("sssom")


def test_missing_id_raises_for_non_literal_subject(read_document):
    with pytest.raises(InputError, match="line 17: the row lacks its subject_id"):
        read_document(TSV + LITERAL_ROW.replace("rdfs literal", "owl class"))


def test_rdf_record_ids_and_extension_slots_are_read(read_document):
    alignment = read_document(f"""PREFIX sssom: <https://w3id.org/sssom/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
        PREFIX s: <{S}> PREFIX t: <{T}>
        <{SET}> a sssom:MappingSet ; sssom:mappings s:record ;
          sssom:extension_definitions [ sssom:slot_name "ext_mood" ; sssom:property s:feels ] .
        s:record owl:annotatedSource s:1 ; owl:annotatedProperty owl:sameAs ; owl:annotatedTarget t:1 ;
          s:feels "fine" ; t:note "new" ; sssom:author_label "A|B", "C" .
        s:2 owl:sameAs t:2 .""")
    (cell,) = alignment
    assert cell.extra == {
        "record_id": "s:record",
        "predicate_id": "owl:sameAs",
        "ext_mood": "fine",
        "ext_note": "new",
        "author_label": "A\\|B|C",
    }
    assert [item["property"] for item in alignment.metadata["extension_definitions"]] == ["s:feels", "t:note"]
    assert b"#sssom_version: '1.1'\n" in alignment.serialize("sssom")


@pytest.mark.parametrize("name", ["set.sssom.tsv", "set.tsv"])
def test_external_metadata_file_is_read(name, read_document, tmp_path):
    (tmp_path / "set.sssom.yml").write_text(METADATA)
    assert normalize_alignment(read_document(ROWS, name)) == normalize_alignment(read_document(TSV))


def test_metadata_symlink_to_other_directory_is_ignored(read_document, tmp_path, tmp_path_factory):
    (external_path := tmp_path_factory.mktemp("elsewhere") / "private.yml").write_text(METADATA)
    (tmp_path / "set.sssom.yml").symlink_to(external_path)
    assert not read_document(ROWS, "set.sssom.tsv").metadata


@pytest.mark.parametrize(
    ("row", "relation"),
    [
        ("skos:exactMatch,,1", "="),
        ("skos:exactMatch,,-1.0", "%"),
        ("skos:exactMatch,,0", "?"),
        ("skos:exactMatch,Not,-1", "?"),
        ("skos:broadMatch,,-1", "?"),
    ],
)
def test_reviewer_agreement_determines_relation(row, relation, read_document):
    header = "subject_id,object_id,reviewer_label,predicate_id,predicate_modifier,Reviewer agreement\n"
    alignment = read_document(f"{header}urn:a,urn:b,me,{row}")
    assert [cell.relation for cell in alignment] == [relation]
    assert len(read_document(alignment.serialize("skos"))) == (relation == "=")
    accepted = replace(alignment, correspondences=[replace(cell, relation="=") for cell in alignment])
    assert list(read_document(accepted.serialize("sssom"))) == list(accepted)


def test_legacy_match_type_maps_to_justification(read_document):
    (cell,) = read_document(
        "subject_id,predicate_id,object_id,match_type\nurn:a,skos:exactMatch,urn:b,HumanCurated"
    )
    assert (cell.justification, cell.reviewed, cell.extra) == ("ManualMappingCuration", True, {})


def test_new_set_id_depends_on_content_but_not_order(get_set_id):
    cells = [Correspondence(S + "1", T + "1"), Correspondence(S + "2", T + "2")]
    moved = [replace(cell, source=cell.source.replace("example.org", "example.com")) for cell in cells]
    first_id, shuffled_id, other_id = (get_set_id(Alignment(item)) for item in (cells, cells[::-1], moved))
    assert first_id.startswith("urn:uuid:") and first_id == shuffled_id != other_id


def test_set_id_is_preserved_until_set_is_edited(read_document, get_set_id):
    alignment = read_document(TSV)
    cells = alignment.correspondences
    assert get_set_id(alignment) == get_set_id(replace(alignment, correspondences=cells[::-1])) == SET
    edits = [
        replace(alignment, correspondences=cells[1:]),
        replace(alignment, correspondences=[replace(cells[0], extra={"comment": "new"}), *cells[1:]]),
        replace(alignment, metadata={**alignment.metadata, "license": "https://example.org/other"}),
    ]
    assert len({SET, *map(get_set_id, edits)}) == 4
    edited = read_document(edits[0].serialize("sssom"))
    assert edited.metadata["mapping_set_source"] == [SET] and get_set_id(edited) == get_set_id(edits[0])
    assert get_set_id(edits[0].with_set_id(SET)) == SET
    assert (
        get_set_id(replace(edits[0], metadata={**alignment.metadata, "mapping_set_id": "urn:mine"}))
        == "urn:mine"
    )


def test_confidence_above_one_is_clamped_and_restored_on_read(read_document, caplog):
    serialized = Alignment([Correspondence(S + "1", T + "1", confidence=1.03)]).serialize("sssom")
    assert b"\t1.0\tunbounded_confidence=1.03\n" in serialized and "now capped" in caplog.text
    assert [(cell.confidence, cell.extra) for cell in read_document(serialized)] == [(1.03, {})]
    assert [cell.confidence for cell in read_document(serialized.replace(b"\t1.0\t", b"\t0.4\t"))] == [0.4]


@pytest.mark.parametrize("origin", ["matched", "edited"])
def test_sssom_validate_accepts_every_row(origin, read_document, tmp_path):
    from sssom.parsers import parse_sssom_table

    if origin == "matched":
        examples = Path(__file__).parents[2] / "examples"
        alignment = match(examples / "library.ttl", examples / "bookshop.ttl", effort="fast")
    else:
        alignment = read_document(
            TSV.replace("#mapping_set_title", "#mapping_set_confidence: 0.9\n#mapping_set_title")
            + LITERAL_ROW
        )
    unusual_iris = [
        S + "Élan",
        S + "a|b c",
        S + "100%",
        "http://cmt",
        id_to_iri("東 1"),
        id_to_iri("HP:1"),
        "urn:x:y",
    ]
    cells = [
        Correspondence(iri, T + "1", confidence=1.03, source_label='=<b>"a"\tb\nc') for iri in unusual_iris
    ]
    replace(alignment, correspondences=[*alignment, *cells]).save(path := tmp_path / "out.sssom.tsv")
    command = [Path(sys.executable).with_name("sssom"), "validate", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # It passes a file after dropping the rows that it cannot parse.
    assert result.returncode == 0 and "well-formed" not in result.stderr, result.stderr
    assert len(parse_sssom_table(path).df) == len(alignment) + len(cells)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("#comment: " + "[" * 20_000 + "]" * 20_000, "nested too deeply|nesting depth"),
        ("#comment: " + "{a: " * 20_000, "nested too deeply|nesting depth"),
        ("#comment:\n# " + "- " * 20_000 + "a", "nested too deeply|nesting depth"),
        ("#a: &x [1]\n#b: *x", "it has an alias"),
    ],
    ids=["sequences", "mappings", "blocks", "alias"],
)
def test_nested_or_aliased_metadata_is_rejected(header, cause, read_document):
    with pytest.raises(InputError, match=cause):
        read_document(f"{header}\n{ROWS}")


@pytest.mark.parametrize(
    ("label", "is_escaped"),
    [
        *((label, False) for label in ("-1 frameshift", "+ strand (RNA)", "@home", "-SH group", "'t Hooft")),
        *((label, True) for label in ("=A1", "+1+1", '-HYPERLINK("a")', "@SUM(1)", "+cmd|' /C a'!A0", "'-a")),
    ],
)
def test_label_is_escaped_only_if_spreadsheet_would_run_it(label, is_escaped, read_document):
    serialized = Alignment([Correspondence(S + "1", T + "1", source_label=label)]).serialize("sssom")
    for document in (serialized, read_document(serialized).serialize("sssom")):
        (row,) = csv.reader(document.decode().splitlines()[-1:], delimiter="\t")
        assert row[1] == "'" * is_escaped + label
        assert read_document(document).correspondences[0].source_label == label


def test_table_below_thousands_of_prefixes_is_read(read_document):
    prefixes = "".join(f"#  p{n}: http://example.org/vocabulary/{n}/\n" for n in range(3000))
    assert read_document(TSV.replace("#curie_map:\n", "#curie_map:\n" + prefixes)) == read_document(TSV)


def test_formula_of_imported_set_is_unchanged_but_added_formula_is_escaped(read_document):
    alignment = read_document(TSV.replace("cœur", "=heart"))
    added = Correspondence(S + "9", T + "9", source_label="=lung")
    serialized = replace(alignment, correspondences=[*alignment, added]).serialize("sssom")
    assert b"\t=heart\t" in serialized and b"\t'=lung\t" in serialized


def test_rdf_derivation_and_data_property_type_use_version_1_1_slots(read_document):
    alignment = read_document(f"""PREFIX sssom: <https://w3id.org/sssom/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
        PREFIX s: <{S}> PREFIX prov: <http://www.w3.org/ns/prov#>
        <{SET}> a sssom:MappingSet ; prov:wasDerivedFrom <urn:earlier> .
        [] owl:annotatedSource s:1 ; owl:annotatedProperty owl:equivalentProperty ; owl:annotatedTarget s:2 ;
          sssom:subject_type owl:DatatypeProperty ; prov:wasDerivedFrom s:m1, s:m2 .""")
    extra = alignment.correspondences[0].extra
    assert (extra["derived_from"], extra["subject_type"]) == ("s:m1|s:m2", "owl data property")
    metadata = read_document(alignment.serialize("sssom")).metadata
    assert (metadata["mapping_set_source"], metadata["sssom_version"]) == (["urn:earlier"], "1.1")


@pytest.mark.parametrize("tool", ["OtherTool", ""])
def test_seed_rows_keep_their_provenance_and_only_new_rows_name_robint(tool, read_document):
    seeds = read_document(
        f"#mapping_tool: {tool}\n#mapping_date: 2026-01-02\n"
        "subject_id,predicate_id,object_id,mapping_justification\n"
        "urn:a,skos:exactMatch,urn:b,semapv:LLMBasedMatching\nurn:d,skos:exactMatch,urn:c,\n"
    )
    cells = [Correspondence(f"urn:{source}", f"urn:{target}") for source, target in ("ab", "cd", "ef")]
    result = read_document(add_provenance(Alignment(cells), seeds, get_tool_metadata()).serialize("sssom"))
    seed_slots = {"mapping_date": "2026-01-02"} | ({"mapping_tool": tool} if tool else {})
    assert [cell.extra for cell in result] == [seed_slots, seed_slots, get_tool_metadata()]
    assert "mapping_tool" not in result.metadata and result.metadata["sssom_version"] == "1.1"


def test_own_result_as_seeds_keeps_tool_on_set(read_document):
    alignment = Alignment([Correspondence("urn:a", "urn:b")])
    seeds = read_document(add_provenance(alignment, Alignment(), get_tool_metadata()).serialize("sssom"))
    result = read_document(add_provenance(alignment, seeds, get_tool_metadata()).serialize("sssom"))
    assert result.metadata["mapping_tool"] == "RobINT" and not result.extra_columns()
    assert "sssom_version" not in result.metadata
