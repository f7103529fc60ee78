"""`robint dedupe` and `deduplicate_records`."""

import csv
import random
from collections import defaultdict

import pytest
import torch

import melt_plugin
from households import generate_people, make_duplicate, make_son, make_spouse, make_twin
from melt_plugin import Alignment, Correspondence, InputError, deduplicate_records
from melt_plugin.cli import main
from melt_plugin.common.io.identifiers import id_to_iri, iri_to_id


def get_clusters(rows):
    """Return the id sets of the clusters that have several rows."""
    clusters = defaultdict(set)
    for row in rows:
        clusters[row["cluster_id"]].add(row["id"])
    return {frozenset(ids) for ids in clusters.values() if len(ids) > 1}


def make_pair_clusters(people):
    return {frozenset({person["id"], person["id"] + "d"}) for person in people}


@pytest.fixture
def customers():
    """60 people, followed by a duplicate of each of the first 15."""
    people, rng = generate_people(60), random.Random(0)
    return people + [make_duplicate(person, rng) for person in people[:15]]


def test_every_row_is_returned_with_its_cells_and_cluster(csv_writer, customers):
    path = csv_writer("a.csv", customers)
    with torch.device("meta"):
        result = deduplicate_records(path, device="cpu")
    assert result.header == [*customers[0], "cluster_id", "source_file", "confidence"]
    assert [{key: row[key] for key in customers[0]} for row in result] == customers
    assert get_clusters(result) == make_pair_clusters(customers[:15])
    assert all(row["source_file"] == str(path) and 0.5 < row["confidence"] < 1 for row in result)


@pytest.mark.parametrize("count", [1, 2, 200])
def test_table_without_duplicates_has_no_clusters(csv_writer, count):
    assert get_clusters(deduplicate_records(csv_writer("a.csv", generate_people(count)))) == set()


@pytest.mark.parametrize(("count", "relative_count"), [(60, 3), (600, 30)])
def test_relatives_stay_apart(csv_writer, count, relative_count):
    people, rng = generate_people(count), random.Random(0)
    rows = [*people, *(make_duplicate(person, rng) for person in people[::3]), *map(make_spouse, people[::2])]
    rows += [*map(make_twin, people[1::2][:relative_count]), *map(make_son, people[-relative_count:])]
    assert get_clusters(deduplicate_records(csv_writer("a.csv", rows))) == make_pair_clusters(people[::3])


def test_record_that_fits_two_clusters_does_not_chain_them(csv_writer, customers):
    person, twin = customers[20], make_twin(customers[20])
    rows = [record | {"id": f"{record['id']}-{index}"} for record in (person, twin) for index in range(3)]
    rows += [person | {"id": "bridge", "first name": ""}]
    clusters = get_clusters(deduplicate_records(csv_writer("a.csv", customers + rows)))
    assert {"p20", "p20-0", "p20-1", "p20-2"} in [set(ids - {"bridge"}) for ids in clusters]


def test_cluster_with_a_third_of_the_rows_stays_whole(csv_writer):
    people, rng = generate_people(600), random.Random(0)
    duplicates = [make_duplicate(people[0], rng, f"d{index}") for index in range(300)]
    clusters = get_clusters(deduplicate_records(csv_writer("a.csv", people + duplicates)))
    assert clusters == {frozenset({"p0", *(row["id"] for row in duplicates)})}


def test_tables_with_different_headers_are_clustered_together(csv_writer):
    people = generate_people(60)
    members = [
        {
            "id": row["id"] + "d",
            "member": f"{row['last name']}, {row['first name']}",
            "dob": row["born"],
            "tel": row["phone"],
        }
        for row in people[20:]
    ]
    result = deduplicate_records(csv_writer("a.csv", people[:40]), csv_writer("b.csv", members))
    assert result.header[:-3] == [*people[0], "member", "dob", "tel"]
    assert get_clusters(result) == make_pair_clusters(people[20:40])


def test_rdf_instances_are_clustered(tmp_path, customers):
    statements = [
        f':{row["id"]} a :Person ; :{key.replace(" ", "_")} "{value}" .'
        for row in customers
        for key, value in row.items()
        if value and key != "id"
    ]
    (tmp_path / "a.ttl").write_text(
        "\n".join(["@prefix : <http://example.org/> .", *statements]), encoding="utf-8"
    )
    rows = [row | {"id": row["id"].rpartition("/")[2]} for row in deduplicate_records(tmp_path / "a.ttl")]
    assert get_clusters(rows) == make_pair_clusters(customers[:15])


def test_seeds_join_and_separate_records(csv_writer, customers):
    cells = [("p30", "p31", "="), ("p0d", "p0", "%")]
    seeds = Alignment(
        [Correspondence(id_to_iri(source), id_to_iri(target), relation) for source, target, relation in cells]
    )
    clusters = get_clusters(deduplicate_records(csv_writer("a.csv", customers), seeds=seeds))
    assert clusters == make_pair_clusters(customers[1:15]) | {frozenset({"p30", "p31"})}


def test_threshold_of_one_merges_nothing(csv_writer, customers):
    assert get_clusters(deduplicate_records(csv_writer("a.csv", customers), threshold=1)) == set()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_previous_rows_keep_their_cluster_ids(csv_writer, tmp_path, customers, suffix):
    first = deduplicate_records(csv_writer("january.csv", customers[10:]))
    first.save(tmp_path / f"first.{suffix}")
    second = deduplicate_records(csv_writer("february.csv", customers), previous=tmp_path / f"first.{suffix}")
    old_ids, new_ids = ({row["id"]: row["cluster_id"] for row in result} for result in (first, second))
    assert old_ids.items() <= new_ids.items()
    assert get_clusters(second) == make_pair_clusters(customers[:15])


def test_earlier_result_as_input_has_its_added_columns_replaced(csv_writer, tmp_path, customers):
    first = deduplicate_records(csv_writer("a.csv", customers))
    first.save(tmp_path / "first.csv")
    second = deduplicate_records(tmp_path / "first.csv")
    assert (second.header, get_clusters(second)) == (first.header, get_clusters(first))


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_dataframe_gives_dataframe_with_its_types(customers, library):
    module = pytest.importorskip(library)
    rows = [row | {"id": index, "visits": index % 4} for index, row in enumerate(customers[:60] * 2)]
    frame = module.DataFrame(rows)
    result = deduplicate_records(frame)
    assert type(result) is type(frame) and result["visits"].dtype == frame["visits"].dtype
    assert list(result["cluster_id"]) == [*range(1, 61)] * 2


def test_command_writes_rows_or_pairs_by_suffix(csv_writer, tmp_path, customers, capsys):
    path = str(csv_writer("a.csv", customers))
    assert main(["dedupe", path]) == 0
    assert get_clusters(csv.DictReader(capsys.readouterr().out.splitlines())) == make_pair_clusters(
        customers[:15]
    )
    assert main(["dedupe", path, "-o", str(tmp_path / "pairs.sssom.tsv")]) == 0
    pairs = melt_plugin.read_alignment(tmp_path / "pairs.sssom.tsv")
    assert {frozenset(map(iri_to_id, (cell.source, cell.target))) for cell in pairs} == make_pair_clusters(
        customers[:15]
    )
    assert main(["dedupe", path, "-o", str(tmp_path / "out.docx")]) != 0
    assert main(["dedupe", path, "-o", path]) != 0


def test_invalid_inputs_raise_input_error(csv_writer, tmp_path, customers):
    path = csv_writer("a.csv", customers)
    with pytest.raises(InputError, match=r"a\.csv: it has no column cluster_id"):
        deduplicate_records(path, previous=path)
    (tmp_path / "a.ttl").write_text("<urn:a> a <http://www.w3.org/2002/07/owl#Class> .", encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.ttl: it has no instances"):
        deduplicate_records(tmp_path / "a.ttl")
