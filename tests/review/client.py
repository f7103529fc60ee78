"""A test client for the review API."""

import json
import secrets
import shutil
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import requests

from melt_plugin import Alignment, read_alignment
from melt_plugin.common.io.namespaces import OWL, RDFS, SKOS
from server.server_process import TIMEOUT_SECONDS, Server, wait_until

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE, TARGET = EXAMPLES / "library.ttl", EXAMPLES / "bookshop.ttl"
LIBRARY, SHOP = "http://example.org/library#", "http://example.org/bookshop#"
#: Two pairs with equal names, and one pair of unrelated entities.
BOOK, PERSON = (LIBRARY + "Book", SHOP + "C02"), (LIBRARY + "Person", SHOP + "C06")
UNRELATED = (LIBRARY + "Loan", SHOP + "C08")


def call_api(server: Server, method: str, path: str = "", **arguments) -> requests.Response:
    return requests.request(method, f"{server.url}/api/reviews{path}", timeout=TIMEOUT_SECONDS, **arguments)


def build_multipart_files(**files: bytes | str) -> dict:
    return {field: (f"{field}.file", content) for field, content in files.items()}


def get_pair_iris(pair: dict) -> tuple[str, str]:
    return pair["source"]["iri"], pair["target"]["iri"]


def build_pair_fields(pair: tuple[str, ...]) -> dict[str, str]:
    """Return `pair` as a dict with the keys source, target and, if it has three items, relation."""
    return dict(zip(("source", "target", "relation"), pair, strict=False))


def build_decisions(verdicts: dict[tuple[str, ...], str | None]) -> list[dict]:
    return [{**build_pair_fields(pair), "verdict": verdict} for pair, verdict in verdicts.items()]


def serialize_cells(alignment: Alignment) -> list[str]:
    """Return each cell as JSON, including the fields that `Correspondence` equality ignores."""
    return [json.dumps(asdict(cell), sort_keys=True) for cell in alignment]


def build_ontology(name: str, turtle: str) -> str:
    return (
        f"@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix skos: <{SKOS}> ."
        f"@prefix : <http://{name}.example/> . {turtle}"
    )


@contextmanager
def suspend_worker(server: Server):
    """Suspend the worker process of `server`, so that no match can start."""
    worker = server.get_worker()
    worker.suspend()
    try:
        yield worker
    finally:
        if worker.is_running():
            worker.resume()


@dataclass(frozen=True)
class ReviewClient:
    server: Server
    id: str

    @classmethod
    def start(cls, server: Server, **files: bytes | str) -> ReviewClient:
        """Create a review of the example graphs; `files` adds or replaces uploads."""
        files = {"source": SOURCE.read_bytes(), "target": TARGET.read_bytes(), **files}
        return cls(server, call_api(server, "POST", files=build_multipart_files(**files)).json()["id"])

    @classmethod
    def create_matched(cls, server: Server, **files: bytes | str) -> ReviewClient:
        """Create a review as `start` does, and wait until its match has succeeded."""
        review = cls.start(server, **files)
        assert review.wait_for_match() is None
        return review

    def copy(self, store_directory: Path) -> ReviewClient:
        """Return a new review in the same state, by copying its directory instead of matching."""
        return ReviewClient(
            self.server,
            shutil.copytree(store_directory / self.id, store_directory / secrets.token_hex(8)).name,
        )

    def send_request(self, method: str, path: str = "", **arguments) -> requests.Response:
        response = call_api(self.server, method, f"/{self.id}{path}", **arguments)
        assert response.ok, response.text
        return response

    def get(self, path: str = "", **parameters):
        return self.send_request("GET", path, params=parameters).json()

    def wait_for_match(self) -> str | None:
        """Wait for the match to end, and return its error message, or None on success."""
        wait_until(lambda: self.get("/match")["progress"] is None)
        return self.get("/match")["failure"]

    def rematch(self, drop: str | None = None, **files: bytes | str) -> str | None:
        self.send_request("POST", "/match", files=build_multipart_files(**files), data={"drop": drop})
        return self.wait_for_match()

    def decide(self, verdicts: dict[tuple[str, ...], str | None], **parameters) -> None:
        self.send_request("POST", "/decisions", json=build_decisions(verdicts), params=parameters)

    def undo(self) -> set[tuple[str, str]]:
        return set(map(get_pair_iris, self.send_request("DELETE", "/decisions/last").json()))

    def list_pairs(self, show: str, **parameters) -> set[tuple[str, str]]:
        return set(map(get_pair_iris, self.get("/pairs", show=show, **parameters)["items"]))

    def get_evidence(self, pair: tuple[str, ...]) -> dict:
        return self.get("/evidence", **build_pair_fields(pair))

    def export(self, format_name: str, **parameters) -> Alignment:
        path = self.server.home / "exported"
        path.write_bytes(self.send_request("GET", f"/export/{format_name}", params=parameters).content)
        return read_alignment(path)

    def compute_search_hits(self, reference: Alignment) -> list[bool]:
        """For each unmatched entity with a counterpart in `reference`, return whether entity search ranks one
        in its top ten.
        """
        alignment, hits = self.export("xml"), []
        for side, other_side in (("source", "target"), ("target", "source")):
            matched_iris, counterparts = {getattr(cell, side) for cell in alignment}, defaultdict(set)
            for cell in reference:
                if getattr(cell, side) not in matched_iris:
                    counterparts[getattr(cell, side)].add(getattr(cell, other_side))
            for iri, expected_iris in counterparts.items():
                candidates = self.get(f"/entities/{other_side}", like=iri)[:10]
                hits.append(any(candidate["term"]["iri"] in expected_iris for candidate in candidates))
        return hits
