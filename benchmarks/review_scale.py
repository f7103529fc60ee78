"""Latency of the review page in Chromium on a large synthetic review.

python benchmarks/review_scale.py [CORRESPONDENCES]

With a CASE_DIRECTORY as the argument, it measures the top-10 recall and latency of entity search.
"""

import json
import random
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
from playwright.sync_api import Page

from chromium import launch_chromium, open_checked_page
from melt_plugin import read_alignment
from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.schema import INDEXES, TABLES
from melt_plugin.pipeline.recording.match_writer import MIN_LISTED_CONFIDENCE
from melt_server.review import decisions
from melt_server.review.schema import EVIDENCE_FILE
from melt_server.review.store import ReviewStore
from review.client import ReviewClient
from server.server_process import run_server, wait_until

COMPETITOR_COUNT, DECISION_COUNT, REPEAT_COUNT = 4, 5000, 5
VECTOR_DIMENSION, BLOCK_SIZE = 384, 2048
EVIDENCE = json.dumps({"name": 0.9, "lexical": 0.8, "structure": 0.5})


def write_evidence_store(path: Path, pair_count: int) -> None:
    """Write two class trees with `pair_count` matched classes, 10% unmatched ones, and competitors for each
    source.
    """
    rng, entity_count = random.Random(0), pair_count + pair_count // 10
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=8)) for _ in range(5000)]
    subclass_relation = 2 * entity_count
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(TABLES)
        insert_sql = "INSERT INTO entities VALUES (?1, ?2, ?3, ?4, 'class', 'present', ?5, ?4 || ' ' || ?1)"
        connection.execute(
            insert_sql,
            (subclass_relation, 0, "http://www.w3.org/2000/01/rdf-schema#subClassOf", "parent", -1),
        )
        for index in range(entity_count):
            label = " ".join(rng.sample(words, 3))
            for side in (0, 1):
                entity, parent = side * entity_count + index, side * entity_count + index // 8
                connection.execute(insert_sql, (entity, side, f"http://example.org/{side}/{index}", label, 0))
                connection.execute("INSERT INTO edges VALUES (?, ?, ?)", (entity, subclass_relation, parent))
            for rank in range(index >= pair_count, 1 + COMPETITOR_COUNT):
                confidence = rng.betavariate(1, 30) if rank else 0.5 + rng.betavariate(5, 1) / 2
                connection.execute(
                    """INSERT INTO pairs (source, target, standing, confidence, score, listed, eligible,
                        doubt, kind, views, shares)
                    VALUES (?1, ?2, 'scored', ?3, ?3, ?4, ?4,
                        round(10000 * abs(?3 - 0.5)), 'class', ?5, ?5)""",
                    (
                        index,
                        entity_count + (index + rank) % entity_count,
                        confidence,
                        confidence >= MIN_LISTED_CONFIDENCE,
                        EVIDENCE,
                    ),
                )
        vectors = np.random.default_rng(0).integers(-12, 13, (entity_count, VECTOR_DIMENSION), dtype=np.int8)
        for side, start in product((0, 1), range(0, entity_count, BLOCK_SIZE)):
            block = vectors[start : start + BLOCK_SIZE]
            owners = np.arange(len(block), dtype="<i4") + side * entity_count + start
            row = side, int(owners[0]), int(owners[-1]), owners.tobytes(), block.tobytes()
            connection.execute("INSERT INTO vectors VALUES (?, 0, ?, ?, ?, ?)", row)
        connection.executescript(INDEXES)
        metadata = {
            "threshold": 0.5,
            "floor": MIN_LISTED_CONFIDENCE,
            "heading": {"metadata": {}},
            "graphs": [{"iri": None}] * 2,
        }
        for name, value in metadata.items():
            EvidenceStore(connection, 0.5).set_metadata(name, value)


def write_review(store: ReviewStore, pair_count: int) -> str:
    name = store.create_review({"source": "source.owl", "target": "target.owl"})
    with store.open(name, write=True) as review:
        (run := review.directory / "run-1").mkdir()
        write_evidence_store(run / EVIDENCE_FILE, pair_count)
        review.update(run=run.name)
        evidence_store = review.attach_evidence_store(run)
        accepted = [
            (Statement(index, evidence_store.require_entity(1, f"http://example.org/1/{index}")), "accepted")
            for index in range(min(DECISION_COUNT, pair_count // 2))
        ]
        decisions.record_decisions(evidence_store, accepted, review.increment_revision(), None)
    return name


def wait_for_redraw(page: Page, selector: str, action: Callable[[], object]) -> None:
    page.evaluate("selector => document.querySelector(selector).classList.add('old')", selector)
    action()
    page.wait_for_selector(f"{selector}:not(.old)")


def export_review(page: Page) -> None:
    page.click("header .primary")
    with page.expect_download():
        page.click("dialog .primary")


def open_entity_search(page: Page) -> None:
    page.keyboard.press("t")
    page.wait_for_selector(".results .option")
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="detached")


def measure_latencies(page: Page, pair_count: int) -> None:
    def with_redraw_wait(
        action: Callable[[int], object], selector: str = ".evidence"
    ) -> Callable[[int], None]:
        return lambda repetition: wait_for_redraw(page, selector, lambda: action(repetition))

    search, show, threshold = (page.get_by_label(name) for name in ("Search", "Show", "Threshold"))
    steps = {
        "open the review": with_redraw_wait(lambda _: page.reload()),
        "next pair": with_redraw_wait(lambda _: page.keyboard.press("j")),
        "accept and move on": with_redraw_wait(lambda _: page.keyboard.press("a")),
        "undo": with_redraw_wait(lambda _: page.keyboard.press("u")),
        "open the finder": lambda _: open_entity_search(page),
        "move the threshold": with_redraw_wait(lambda _: threshold.press("ArrowRight")),
        "list the unmatched": with_redraw_wait(
            lambda repetition: show.select_option(("target", "source")[repetition % 2])
        ),
        "change the list": with_redraw_wait(
            lambda repetition: show.select_option(("all", "matched")[repetition % 2])
        ),
        "search for one pair": with_redraw_wait(
            lambda repetition: search.fill(f"0/{pair_count - 1 - repetition}")
        ),
        "export as SSSOM": lambda _: export_review(page),
    }
    for name, step in steps.items():
        times = []
        for repetition in range(REPEAT_COUNT):
            start_time = time.perf_counter()
            step(repetition)
            times.append(time.perf_counter() - start_time)
        print(f"{name:<22}{1000 * median(times):>7.0f} ms", flush=True)


def evaluate_entity_search(case: Path) -> None:
    source, target, reference = (next(case.glob(f"{name}.*")) for name in ("source", "target", "reference"))
    with (
        TemporaryDirectory() as temp_directory,
        run_server(Path(temp_directory), "--reviews", Path(temp_directory, "reviews")) as server,
    ):
        review = ReviewClient.create_matched(server, source=source.read_bytes(), target=target.read_bytes())
        expected, start_time = read_alignment(reference), time.perf_counter()
        hits = review.compute_search_hits(expected)
        mean_milliseconds = 1000 * (time.perf_counter() - start_time) / len(hits)
    print(
        f"in the top ten: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.0%}); "
        f"{mean_milliseconds:.0f} ms each"
    )


def main() -> None:
    if len(sys.argv) > 1 and Path(sys.argv[1]).is_dir():
        evaluate_entity_search(Path(sys.argv[1]))
        return
    pair_count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with TemporaryDirectory() as temp_directory:
        reviews = Path(temp_directory, "reviews")
        name = write_review(ReviewStore(reviews, Path(temp_directory)), pair_count)
        with run_server(Path(temp_directory), "--reviews", reviews) as server, launch_chromium() as browser:
            wait_until(lambda: server.get_health()["status"] != "loading")
            with open_checked_page(browser) as page:
                page.goto(f"{server.url}/#{name}")
                page.wait_for_selector(".evidence")
                print(f"{page.text_content('.threshold .muted')}; the median of {REPEAT_COUNT}")
                measure_latencies(page, pair_count)


if __name__ == "__main__":
    main()
