"""The ranking tasks of OAEI 2026."""

import ast
import json
from pathlib import Path

import pytest

from melt_plugin.alignment.rankings import NO_MATCH
from melt_plugin.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
LIBRARY, SHOP = "http://example.org/library#", "http://example.org/bookshop#"
BOOK, PERSON, CUSTOMER, UNKNOWN = (SHOP + name for name in ("C02", "C06", "C08", "C99"))


@pytest.fixture
def run_ranking(tmp_path):
    def run(pools, *options, name="ranked.json"):
        (tmp_path / "pools").write_text(pools, encoding="utf-8")
        graphs = [EXAMPLES / "library.ttl", EXAMPLES / "bookshop.ttl"]
        arguments = [*graphs, "--candidates", tmp_path / "pools", "-o", tmp_path / name, *options]
        status = main(["match", *map(str, arguments)])
        return status or (tmp_path / name).read_text(encoding="utf-8").splitlines()

    return run


def format_pool(qid, source, *candidates):
    return (
        json.dumps({"qid": qid, "source": LIBRARY + source, "type": "CLS", "candidates": candidates}) + "\n"
    )


def test_bio_ml_ranking_has_two_columns_of_plain_iris_in_input_order(run_ranking):
    pools = [("Person", [UNKNOWN, BOOK, PERSON]), ("Book", [PERSON, BOOK]), ("Person", [CUSTOMER, PERSON])]
    rows = "".join(f"{LIBRARY}{source}\t{candidates}\n" for source, candidates in pools)
    header, *lines = run_ranking("SrcEntity\tTgtCandidates\n" + rows, name="ranked.tsv")
    assert header == "SrcEntity\tTgtCandidates"
    assert [
        (source, ast.literal_eval(ranking)) for source, ranking in (line.split("\t") for line in lines)
    ] == [
        (LIBRARY + "Person", [PERSON, BOOK, UNKNOWN]),
        (LIBRARY + "Book", [BOOK, PERSON]),
        (LIBRARY + "Person", [PERSON, CUSTOMER]),
    ]


def test_no_match_ranks_after_candidates_above_threshold(run_ranking, capsys):
    pools = (
        format_pool(7, "Book", PERSON, BOOK, NO_MATCH)
        + "\n"
        + format_pool(0, "Loan", UNKNOWN, BOOK, NO_MATCH)
    )
    assert list(map(json.loads, run_ranking("\ufeff" + pools))) == [
        {"qid": 7, "ranking": [BOOK, NO_MATCH, PERSON]},
        {"qid": 0, "ranking": [NO_MATCH, BOOK, UNKNOWN]},
    ]
    warnings = capsys.readouterr().err
    assert "XML" not in warnings and "graphs lack: 1," in warnings
    assert json.loads(run_ranking(pools, "--threshold", "1")[0])["ranking"] == [NO_MATCH, BOOK, PERSON]


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        (format_pool(1, "Loan", BOOK), "line 2: qid 1 comes twice"),
        ('{"qid": 2, "source": "x", "candidates": [3]}', "line 2: this is not a pool"),
        ('{"qid": 2, "sou', "line 2: this is not a pool"),
    ],
)
def test_invalid_pool_error_reports_line_number(run_ranking, capsys, second_line, message):
    assert run_ranking(format_pool(1, "Book", BOOK) + second_line) == 2
    assert message in capsys.readouterr().err
