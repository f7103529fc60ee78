"""Linking keeps apart records that agree in most columns and are still two things."""

import random
from datetime import date

import pytest

from households import generate_people, generate_word, make_duplicate, make_son, make_spouse, make_twin


def make_identity_pairs(rows):
    return {(row["id"], row["id"]) for row in rows}


@pytest.mark.parametrize("make_relative", [make_twin, make_son, make_spouse])
@pytest.mark.parametrize(("count", "relative_count"), [(8, 1), (100, 5), (600, 40)])
def test_relatives_at_one_address_are_not_linked(record_linker, make_relative, count, relative_count):
    people = generate_people(count)
    target = [*map(make_relative, people[:relative_count]), *people[relative_count:]]
    assert record_linker(people, target) == make_identity_pairs(people[relative_count:])


def test_moves_new_surnames_typos_and_nicknames_are_linked(record_linker):
    people, rng = generate_people(100), random.Random(0)
    people[0]["first name"], people[1]["first name"] = "William", "Margaret"
    changes = [{"first name": "Bill"}, {"first name": "Peggy"}, {"last name": "Zielinski"}]
    changes += [
        {key: other[key] for key in ("address", "town", "phone")} for other in generate_people(4, seed=1)
    ]
    changes += [{"first name": people[7]["last name"], "last name": people[7]["first name"]}]
    target = [person | change for person, change in zip(people, changes, strict=False)]
    target += [make_duplicate(person, rng, suffix="") for person in people[len(changes) :]]
    assert record_linker(people, target) == make_identity_pairs(people)


def test_namesakes_in_small_tables_are_not_linked(record_linker):
    people, strangers = generate_people(8), generate_people(8, seed=1)
    names = [{key: person[key] for key in ("first name", "last name")} for person in people]
    target = [stranger | name for stranger, name in zip(strangers[:2], names, strict=False)] + people[2:]
    assert record_linker(people, target) == make_identity_pairs(people[2:])


def test_different_suffixes_are_not_linked(record_linker):
    people = [person | {"born": "", "suffix": ""} for person in generate_people(60)]
    source, target = (
        [person | {"suffix": suffix} for person, suffix in zip(people, suffixes, strict=False)] + people[4:]
        for suffixes in (["Sr.", "II", "Jr.", "III"], ["Jr", "III", "Junior", "3rd"])
    )
    assert record_linker(source, target) == make_identity_pairs(people[2:])


@pytest.mark.parametrize(
    ("header", "template", "variants"),
    [
        ("address", "Flat {}, 1 {} Road", [("2", "5"), ("1", "3"), ("7A", "7C")]),
        ("name", "{1} Growth Fund {0} LP", [("II", "III"), ("2", "4"), ("North", "South")]),
    ],
)
def test_members_of_a_series_are_not_linked(record_linker, header, template, variants):
    rng = random.Random(0)
    rows = [(generate_word(rng, 4), generate_word(rng, 1)) for _ in range(50)]
    source, target = (
        [
            {
                "id": str(index),
                header: template.format(variants[index][side] if index < 3 else 9, word),
                "town": town,
            }
            for index, (word, town) in enumerate(rows)
        ]
        for side in (0, 1)
    )
    assert record_linker(source, target) == make_identity_pairs(source[3:])


def test_placeholder_date_is_no_contradiction(record_linker):
    people = generate_people(60)
    target = [person | {"born": "1900-01-01"} for person in people[:6]] + people[6:]
    assert record_linker(people, target) == make_identity_pairs(people)


def test_date_serials_distinguish_namesakes(record_linker):
    source = [
        {"id": person["id"], "name": "Wei Zhang", "since": person["born"]} for person in generate_people(30)
    ]
    target = [
        {
            "id": row["id"],
            "name": row["name"],
            "day": (date.fromisoformat(row["since"]) - date(1899, 12, 30)).days,
        }
        for row in source
    ]
    assert record_linker(source, target) == make_identity_pairs(source)


def test_unit_dimension_distinguishes_products(record_linker):
    sizes = [f"{amount} {unit}" for amount in (2, 5, 10) for unit in ("kg", "l")]
    source = [{"id": size, "name": "Garden compost", "size": size} for size in sizes]
    target = [row | {"size": row["size"].replace(" kg", "000 g")} for row in source]
    assert record_linker(source, target) == make_identity_pairs(source)


@pytest.mark.parametrize(("source_count", "target_count"), [(2, 2), (6, 1), (1, 40)])
def test_all_copies_on_either_side_are_linked(record_linker, source_count, target_count):
    first, *people = generate_people(21)
    copies = [
        [first | {"id": f"c{index}"} for index in range(count)] for count in (source_count, target_count)
    ]
    expected = {(source["id"], target["id"]) for source in copies[0] for target in copies[1]}
    assert record_linker(copies[0] + people, copies[1] + people) == expected | make_identity_pairs(people)
    pairs = record_linker(copies[0] + people, copies[1] + people, one_to_one=True)
    assert len(pairs) == len(people) + min(source_count, target_count)


def test_repeated_rows_are_named_and_linked(record_linker, caplog):
    sites = [
        {"id": row["id"], "site name": f"{row['last name']} {row['town']} School", "phone": row["phone"]}
        for row in generate_people(20)
    ]
    rows = [
        site | {"id": f"{site['id']}-{term}", "term": term} for site in sites for term in ("spring", "autumn")
    ]
    with caplog.at_level("INFO"):
        assert record_linker(rows, sites) == {(row["id"], row["id"].partition("-")[0]) for row in rows}
    assert "a.csv: records are named by site name" in caplog.text


def test_word_that_only_one_table_uses_is_no_contradiction(record_linker):
    source, target = (
        [
            {
                "id": row["id"],
                "address": f"{word} {index % 9 + side * (index < 3)}, " * (index < 20) + row["address"],
                "town": row["town"],
            }
            for index, row in enumerate(generate_people(100))
        ]
        for side, word in enumerate(["Apartment", "Unit"])
    )
    assert record_linker(source, target) == make_identity_pairs(source[3:])


def test_shared_guardian_and_birth_year_do_not_link_siblings(record_linker):
    people = generate_people(60)
    source, target = (
        [
            {
                "id": person["id"],
                "child": f"{row['first name']} {row['last name']}",
                "birth year": row["born"][:4],
                "guardian": f"{people[index - 1]['first name']} {row['last name']}",
                "town": row["town"],
            }
            for index, (person, row) in enumerate(zip(people, rows, strict=True))
        ]
        for rows in (people, [make_twin(people[0]), make_son(people[1]), *people[2:]])
    )
    assert record_linker(source, target) == make_identity_pairs(people[2:])
