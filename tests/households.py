"""Seeded tables of people with realistic names."""

import random
from datetime import date, timedelta

GIVEN_NAMES = """Aaron Abigail Adam Alice Amir Anita Beatrice Boris Carla Chen Clara Colin Daisy
Derek Dina Elena
Ethan Farah Felix Fiona Gavin Greta Hana Hugo Imogen Ivan Jade Jonas Keira Kofi Laura Liam Maya Miguel Nadia
Noah Olive Oscar Petra Quentin Rosa Ruben Sofia Stefan Tessa Tobias Uma Victor Wanda Yusuf""".split()  # noqa: SIM905
_SYLLABLES = [
    "al",
    "bur",
    "cot",
    "den",
    "far",
    "gil",
    "ham",
    "kin",
    "ley",
    "mor",
    "nor",
    "pel",
    "ros",
    "ton",
    "wick",
]


def generate_word(rng, syllable_count=3):
    return "".join(rng.choices(_SYLLABLES, k=syllable_count)).title()


def generate_people(count, seed=0):
    """Return `count` unrelated people, with the ids p0, p1, ..."""
    rng = random.Random(seed)
    surnames, streets = ([generate_word(rng) for _ in range(count // 2 + 5)] for _ in range(2))
    towns = [generate_word(rng, 2) for _ in range(count // 50 + 8)]
    return [
        {
            "id": f"p{index}",
            "first name": rng.choice(GIVEN_NAMES),
            "last name": rng.choice(surnames),
            "born": str(date(1940, 1, 1) + timedelta(rng.randrange(25_000))),
            "address": f"{rng.randrange(1, 200)} {rng.choice(streets)} {rng.choice(['Road', 'Street'])}",
            "town": rng.choice(towns),
            "phone": str(rng.randrange(2 * 10**9, 10**10)),
        }
        for index in range(count)
    ]


def make_duplicate(person, rng, suffix="d"):
    """Return `person` under another id, with an abbreviated address and one typo or empty cell."""
    duplicate = person | {"id": person["id"] + suffix, "address": person["address"].replace("Road", "Rd")}
    column = rng.choice(["first name", "last name", "town", "phone", "born"])
    text, index = duplicate[column], rng.randrange(1, len(duplicate[column]) - 1)
    typo = text[:index] + text[index + 1] + text[index] + text[index + 2 :]
    return duplicate | {column: typo if column.endswith("name") else ""}


def make_twin(person):
    given_name = GIVEN_NAMES[GIVEN_NAMES.index(person["first name"]) - 7]
    return person | {"id": "twin-" + person["id"], "first name": given_name}


def make_son(person):
    return person | {"id": "son-" + person["id"], "born": f"{int(person['born'][:4]) + 28}-05-17"}


def make_spouse(person):
    born = f"{int(person['born'][:4]) + 2}-11-{10 + len(person['address']) % 19}"
    return make_twin(person) | {"id": "spouse-" + person["id"], "born": born}
