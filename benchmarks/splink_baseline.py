"""Unsupervised Splink 5, the baseline for records.py. It runs in a separate environment.

    python benchmarks/splink_baseline.py SET SOURCE TARGET OUTPUT

Splink needs equal columns on both sides, a comparison for each, and blocking rules, so each set has a model.
Pairs with probability >= 0.5 are reduced greedily to a one-to-one matching.
"""

import csv
import sys
from typing import NamedTuple

import duckdb
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink import comparison_level_library as levels
from splink import comparison_library as compare

MACROS = r"""
CREATE MACRO words(text) AS list_distinct(regexp_extract_all(lower(replace(text, '-', '')), '\w+'));
CREATE MACRO opening(text, size) AS left(regexp_replace(lower(text), '\W', '', 'g'), size);
"""


class Model(NamedTuple):
    #: The columns of each side, in SQL.
    source: str
    target: str
    comparisons: list
    #: Each rule generates candidates and is used for one training pass.
    blocking_rules: list
    #: A rule that only true matches satisfy, and its estimated recall.
    deterministic_rule: object
    recall: float
    #: The number of random pairs for estimating u probabilities. Comparing long texts is slow.
    sample_size: float = 1e6


def compare_word_sets(column):
    left, right = f"{column}_l", f"{column}_r"
    intersection_size = f"len(list_intersect({left}, {right}))"
    jaccard = f"{intersection_size} / (len({left}) + len({right}) - {intersection_size})"
    threshold_levels = [
        levels.CustomLevel(f"{jaccard} >= {threshold}") for threshold in (0.9, 0.7, 0.5, 0.35, 0.2)
    ]
    return compare.CustomComparison([levels.NullLevel(column), *threshold_levels, levels.ElseLevel()], column)


def compare_exact(column):
    return compare.ExactMatch(column).configure(term_frequency_adjustments=True)


PRODUCTS = r"""words(name) AS name, words(description) AS description, price, opening(name, 3) AS brand,
    list_filter(words(name), lambda word: len(word) > 4 AND regexp_matches(word, '\d'))[1] AS model"""
PAPERS = "words(title) AS title, words(authors) AS authors, year, opening(title, 12) AS opening"
FILMS = """lower(coalesce(title, name)) AS name, opening(coalesce(title, name), 4) AS opening,
    episodeNumber AS episode, seasonNumber AS season, {} AS year, {} AS minutes"""
MODELS = {
    "abt-buy": Model(
        PRODUCTS,
        PRODUCTS,
        [
            compare_word_sets("name"),
            compare_word_sets("description"),
            compare_exact("model"),
            compare_exact("price"),
        ],
        [block_on("model"), block_on("brand")],
        block_on("model"),
        0.6,
        1e5,
    ),
    "dblp-acm": Model(
        PAPERS,
        PAPERS,
        [compare_word_sets("title"), compare_word_sets("authors"), compare_exact("year")],
        [block_on("opening"), block_on("year")],
        block_on("opening", "year"),
        0.95,
        1e5,
    ),
    "imdb-tmdb": Model(
        FILMS.format("startYear", "runtimeMinutes"),
        FILMS.format("release_year", "runtime"),
        [compare.NameComparison("name"), *map(compare_exact, ("episode", "season", "year", "minutes"))],
        [block_on("opening"), block_on("year", "episode")],
        block_on("name"),
        0.8,
    ),
    "people": Model(
        "surname || ', ' || given_name AS name, street || ', ' || town AS address, born, phone",
        r"""customer AS name, address, strftime(try_strptime(dob, '%d/%m/%Y'), '%Y-%m-%d') AS born,
        regexp_replace(tel, '\D', '', 'g') AS phone""",
        [
            compare.NameComparison("name"),
            compare.JaroWinklerAtThresholds("address", [0.95, 0.88]),
            compare.DamerauLevenshteinAtThresholds("born", [1]),
            compare.DamerauLevenshteinAtThresholds("phone", [1, 3]),
        ],
        list(map(block_on, ("phone", "born", "name", "address"))),
        block_on("phone"),
        0.7,
    ),
}


def main(name, source, target, output):
    model, connection = MODELS[name], duckdb.connect()
    connection.execute(MACROS)
    api, tables = DuckDBAPI(connection), []
    for side, path, columns in (("a", source, model.source), ("b", target, model.target)):
        sql = f"SELECT id AS unique_id, {columns} FROM read_csv(?, header = true, all_varchar = true)"
        tables.append(
            api.register(connection.sql(sql, params=[path]).to_arrow_table(), dataset_display_name=side)
        )
    settings = SettingsCreator(
        "link_only",
        comparisons=model.comparisons,
        blocking_rules_to_generate_predictions=model.blocking_rules,
    )
    linker = Linker(tables, settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match([model.deterministic_rule], model.recall)
    linker.training.estimate_u_using_random_sampling(model.sample_size, seed=0)
    for rule in model.blocking_rules[:2]:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    predictions = linker.posterior.predict(threshold_match_probability=0.5).as_duckdbpyrelation()
    rows = predictions.order("match_weight DESC, unique_id_l, unique_id_r").select_for_reranking(
        "unique_id_l, unique_id_r"
    )
    sources, targets = set(), set()
    with open(output, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(["SrcEntity", "TgtEntity"])
        for left, right in rows.fetchall():
            if left not in sources and right not in targets:
                sources.add(left)
                targets.add(right)
                writer.writerow([left, right])


if __name__ == "__main__":
    main(*sys.argv[1:])
