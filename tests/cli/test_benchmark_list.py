import shutil
from pathlib import Path

import pytest

from melt_plugin import Alignment, Correspondence
from melt_plugin.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def tracks_file(tmp_path, monkeypatch):
    monkeypatch.delenv("ROBINT_BENCHMARKS", raising=False)
    case = tmp_path / "books"
    case.mkdir()
    shutil.copy(EXAMPLES / "library.ttl", case / "source.rdf")
    shutil.copy(EXAMPLES / "bookshop.ttl", case / "target.rdf")
    pairs = (("Book", "C02"), ("Loan", "C11"))
    cells = [
        Correspondence(f"http://example.org/library#{s}", f"http://example.org/bookshop#{t}")
        for s, t in pairs
    ]
    Alignment(cells).save(case / "reference.rdf")
    (tmp_path / "tracks.toml").write_text('[tracks.books]\npath = "books"\npartial = true\n')
    return str(tmp_path / "tracks.toml")


def test_tracks_file_prints_row_per_track_with_its_own_options(tracks_file, capsys):
    assert main(["benchmark", tracks_file]) == 0
    assert "| books | 1.000 | 0.500 | 0.667 |" in capsys.readouterr().out


def test_ablation_row_changes_only_when_its_switch_decides_a_pair(tracks_file, capsys):
    source, target = "http://example.org/library#Novel", "http://example.org/bookshop#C99"
    case = Path(tracks_file).with_name("books")
    for side, iri, label in (("source", source, "glorp"), ("target", target, "water wheel")):
        (case / f"{side}.rdf").write_text(
            f"""<{iri}> a <http://www.w3.org/2002/07/owl#Class> ;
                <http://www.w3.org/2000/01/rdf-schema#label> "{label}" ;
                <http://www.geneontology.org/formats/oboInOwl#hasDbXref> "UMLS:C0018787" ."""
        )
    Alignment([Correspondence(source, target)]).save(case / "reference.rdf")
    assert main(["benchmark", tracks_file, "--ablation"]) == 0
    table = capsys.readouterr().out
    assert "| without neighbour | 1.000 |" in table
    assert "| without references | 0.000 |" in table


def test_unknown_track_error_lists_valid_tracks(tracks_file, capsys):
    assert main(["benchmark", tracks_file, "--only", "films"]) == 2
    assert "no track 'films'; choose from books" in capsys.readouterr().err


def test_dataset_is_scored_on_test_links_with_hits_at_k(tmp_path, capsys):
    names = ["Ada_Byron", "Kurt_Vogel", "Mina_Okafor", "Ravi_Shah", "Ines_Duarte"]
    for side in (1, 2):
        (tmp_path / f"rel_triples_{side}").write_text(
            "".join(f"{name}\tknows\t{names[0]}\n" for name in names)
        )
    (tmp_path / "ent_links").write_text("".join(f"{name}\t{name}\n" for name in names))
    assert main(["benchmark", str(tmp_path), "--seeded"]) == 0
    assert "| 1.000 | 1.000 | 1.000 | 100.0 | 100.0 |" in capsys.readouterr().out
