"""The plain ids of the two sides get different IRIs."""

from dataclasses import replace

import pyoxigraph
import pytest

from melt_plugin import Alignment, Correspondence, InputError, match, read_alignment
from melt_plugin.alignment.side_namespaces import DEFAULT_NAMESPACES
from melt_plugin.cli import main
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.evaluate import evaluate

SOURCE, TARGET = DEFAULT_NAMESPACES
SHOP, OLD = "https://shop.example/id/", "http://relative.invalid/id/"
IRI_FORMATS = ["xml", "sssom", "owl", "skos"]


def build_alignment(*pairs):
    return Alignment([Correspondence(id_to_iri(source), id_to_iri(target)) for source, target in pairs])


@pytest.fixture
def term_lists(tmp_path):
    (tmp_path / "a.csv").write_text("id,label\n1,Apples\n2,Bricks\n3,Xylophones\n")
    (tmp_path / "b.csv").write_text("id,label\n1,Bricks\n2,Umbrellas\n3,Apples\n")
    return tmp_path / "a.csv", tmp_path / "b.csv"


@pytest.mark.parametrize("format", IRI_FORMATS)
@pytest.mark.parametrize("identifier", ["1", "HP:1", "東 1/2", "a\ufffe"])
def test_same_id_has_different_iri_on_each_side_and_is_read_back(format, identifier, tmp_path):
    alignment = build_alignment((identifier, identifier))
    alignment.save(path := tmp_path / "out", format)
    text = path.read_text(encoding="utf-8")
    assert SOURCE in text and TARGET in text and OLD not in text
    reloaded = read_alignment(path)
    assert list(reloaded) == list(alignment)
    if format == "sssom":
        assert (
            reloaded.serialize(format).splitlines()[-1].split()[:3]
            == path.read_bytes().splitlines()[-1].split()[:3]
        )
        assert b"mapping_set_source" not in reloaded.serialize(format)


@pytest.mark.parametrize("format", IRI_FORMATS)
def test_pairs_within_one_table_keep_one_namespace_through_conversion(format, tmp_path):
    replace(build_alignment("12"), target_namespace=SOURCE).save(path := tmp_path / "out", format)
    assert f"<{SOURCE}1> skos:exactMatch <{SOURCE}2>".encode() in read_alignment(path).serialize("skos")
    assert b"\n1\t2\t" in read_alignment(path).serialize("tsv")


def test_chosen_namespace_applies_to_result_but_not_to_tsv(term_lists, tmp_path):
    alignment = match(*term_lists, effort="fast", source_namespace=SHOP)
    assert [cell.source for cell in alignment] == [SHOP + "1", SHOP + "2"]
    assert f"<{SHOP}1> skos:exactMatch <{TARGET}3>".encode() in alignment.serialize("skos")
    assert b"\n1\t3\t" in alignment.serialize("tsv")
    assert list(alignment.to_dataframe()["source"]) == ["1", "2"]
    alignment.save(path := tmp_path / "out.sssom.tsv")
    assert evaluate(path, build_alignment("13", "21")).f1 == 1
    assert "\nsource:1\t" in path.read_text()
    assert match(*term_lists, seeds=path, effort="fast").counts["seeds"] == 2


@pytest.mark.parametrize(
    ("seed", "namespace"),
    [
        ((OLD + "3", OLD + "2"), None),
        ((OLD + "3", OLD + "2"), SHOP),
        ((SOURCE + "3", TARGET + "2"), SHOP),
        ((SHOP + "3", TARGET + "2"), SHOP),
        ((TARGET + "2", SOURCE + "3"), None),
    ],
)
def test_seed_applies_with_old_default_or_chosen_iris(seed, namespace, term_lists, tmp_path):
    (path := tmp_path / "seeds.nt").write_text(
        "<{}> <http://www.w3.org/2002/07/owl#sameAs> <{}> .".format(*seed)
    )
    alignment = match(*term_lists, seeds=path, effort="fast", source_namespace=namespace)
    assert b"\n3\t2\t" in alignment.serialize("tsv")


@pytest.mark.parametrize("namespace", ["shop", "shop:", "https://shop.example/a b/"])
def test_invalid_namespace_is_rejected_before_reading(namespace):
    with pytest.raises(InputError, match="cannot be a namespace"):
        match("absent.csv", "absent.csv", target_namespace=namespace)


def test_match_and_report_commands_apply_namespace_options(term_lists, tmp_path):
    inputs = [*map(str, term_lists), "--effort", "fast", "--source-namespace", SHOP]
    assert main(["match", *inputs, "-o", str(result := tmp_path / "out.skos.ttl")]) == 0
    assert f"<{SHOP}1> skos:exactMatch <{TARGET}3>" in result.read_text()
    assert (
        main(["report", *inputs, "--alignment", str(result), "-o", str(page := tmp_path / "out.html")]) == 0
    )
    assert SHOP + "1" not in page.read_text(encoding="utf-8")


def test_convert_applies_namespace_options(tmp_path, capsys):
    build_alignment("11").save(path := tmp_path / "pairs.tsv")
    assert main(["convert", str(path), "--format", "skos", "--target-namespace", SHOP]) == 0
    assert f"<{SOURCE}1> skos:exactMatch <{SHOP}1>" in capsys.readouterr().out


@pytest.mark.parametrize("character", "\ufffe\uffff\ufdd0\ufffd\ue000\ud800\U0001ffff\U000e0001é東")
def test_strict_parser_accepts_turtle_with_any_character(character):
    cell = Correspondence(id_to_iri("a" + character), "urn:b" + character, source_label=character)
    triples = list(pyoxigraph.parse(Alignment([cell]).serialize("skos"), pyoxigraph.RdfFormat.TURTLE))
    assert any(triple.predicate.value.endswith("#exactMatch") for triple in triples)
