"""One HTML file that shows an alignment, its evidence and its errors."""

import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from importlib.resources import files
from itertools import accumulate, chain, zip_longest
from pathlib import PurePath
from typing import Any

from melt_plugin.alignment import Alignment
from melt_plugin.evaluate import Evaluation, evaluate
from melt_plugin.evaluate.assertions import is_scored
from melt_plugin.explain.evidence_store import EvidenceStore, Statement, statement_from_row
from melt_plugin.explain.export import build_reviewed_alignment
from melt_plugin.explain.model import Pair
from melt_plugin.explain.pair import explain_statement
from melt_plugin.explain.profile import add_qualifiers
from melt_plugin.explain.schema import MATCHED, VISIBLE

#: In dependency order: they are concatenated into one script.
_MODULES = (
    "dom.js",
    "heat-map.js",
    "records.js",
    "contributions.js",
    "evidence.js",
    "precision-recall.js",
    "report.js",
)
_STYLES = ("base.css", "evidence.css", "report.css")
_PAGE_TEMPLATE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>RobINT report</title>
<style>{style}</style>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</html>
"""

#: The rows of each tab of the report.
type _Groups = dict[str, list[tuple[Statement, Pair]]]


def render_report(
    evidence_store: EvidenceStore,
    reference: Alignment | None = None,
    *,
    max_explained: int,
    paths: Mapping[str, str],
    with_recall_plus: bool,
    partial: bool = False,
    ignore_prefixes: Collection[str] = (),
) -> bytes:
    """Return the HTML report of all pairs. `max_explained` of them have evidence, the errors first.

    `paths` has the files "source" and "target", and "alignment" and "reference" where they were given.
    `with_recall_plus` reads the first two as graphs.
    """
    groups: _Groups = {
        name: [
            (statement_from_row(row), pair)
            for pair, row in evidence_store.select_pairs(
                f"WHERE {VISIBLE} AND {condition} ORDER BY doubt, source, target"
            )
        ]
        for name, condition in (("matched", MATCHED), ("removed", "standing = 'repaired'"))
    }
    errors: _Groups = {}
    # Reports are shared, so they must not reveal the author's local paths.
    file_names = {role: PurePath(path).name for role, path in paths.items()}
    data: dict[str, Any] = {"files": file_names, "threshold": evidence_store.threshold}
    if reference is not None:
        alignment, candidates = (
            build_reviewed_alignment(
                EvidenceStore(evidence_store.connection, threshold),
                as_imported=True,
                include_rejections=False,
            )
            for threshold in (evidence_store.threshold, evidence_store.get_metadata("floor"))
        )
        source, target = (paths["source"], paths["target"]) if with_recall_plus else (None, None)
        evaluation = evaluate(
            alignment, reference, partial, source=source, target=target, ignore_prefixes=ignore_prefixes
        )
        candidate_evaluation = evaluate(candidates, reference, partial, ignore_prefixes=ignore_prefixes)
        scores = {
            "precision": evaluation.precision,
            "recall": evaluation.recall,
            "F1": evaluation.f1,
            "recall+": evaluation.recall_plus,
        }
        errors = {
            "wrong": _find_pairs(evidence_store, alignment, evaluation.false_positives),
            "missed": _find_pairs(evidence_store, reference, evaluation.false_negatives),
        }
        data |= {
            # Formatted here, since JavaScript rounds a tie up and `robint evaluate` to even.
            "scores": {name: f"{score:.3f}" for name, score in scores.items() if score is not None},
            "curve": compute_precision_recall(candidates, candidate_evaluation),
            "warnings": evaluation.warnings,
        }
    explained = list(dict.fromkeys(_interleave(errors) + _interleave(groups)))[: max(0, max_explained)]
    indices = {statement: index for index, statement in enumerate(explained)}
    data["evidence"] = [asdict(explain_statement(evidence_store, statement)) for statement in explained]
    data["groups"] = {
        name: [
            _build_row(add_qualifiers(evidence_store, pair), indices.get(statement))
            for statement, pair in rows
        ]
        for name, rows in (errors | groups).items()
    }
    return _render_page(data)


def compute_precision_recall(alignment: Alignment, evaluation: Evaluation) -> list[dict[str, float]]:
    """Return a point for each 0.01 confidence bin that contains a cell, highest threshold first.

    `evaluation` is that of the whole `alignment`. A repeated cell counts at its highest confidence.
    """
    percents = {
        (cell.source, cell.target, cell.relation): int(round(cell.confidence * 100, 6))
        for cell in sorted(alignment, key=lambda cell: cell.confidence)
    }
    thresholds = sorted(set(percents.values()), reverse=True)
    true_counts, false_counts = (
        accumulate(map(Counter(map(percents.get, cells)).__getitem__, thresholds))
        for cells in (evaluation.true_positives, evaluation.false_positives)
    )
    reference_count = len(evaluation.true_positives) + len(evaluation.false_negatives)
    return [
        {"threshold": percent / 100, "precision": true / (true + false), "recall": true / reference_count}
        for percent, true, false in zip(thresholds, true_counts, false_counts, strict=True)
        if reference_count and true + false
    ]


def _find_pairs(
    evidence_store: EvidenceStore, alignment: Alignment, keys: Collection[tuple[str, str, str]]
) -> list[tuple[Statement, Pair]]:
    """Return the pair for each of the cells `keys` of `alignment`, most uncertain first.

    A "%" cell, which denies its statement, keeps that symbol as the pair's relation.
    """
    cells = {(cell.source, cell.target, cell.relation): cell for cell in alignment if is_scored(cell)}
    graph_iris, ranked = evidence_store.get_graph_iris(), []
    for key in sorted(keys):
        statement, _ = evidence_store.get_or_add_statement(graph_iris, cells[key])
        pair, row = evidence_store.get_pair(statement)
        ranked.append(
            (row["doubt"] if row else 0, statement, replace(pair, relation="%") if key[2] == "%" else pair)
        )
    return [(statement, pair) for _, statement, pair in sorted(ranked, key=lambda item: item[0])]


def _build_row(pair: Pair, evidence_index: int | None) -> list[object]:
    terms = [[term.iri, term.label, term.qualifier] for term in (pair.source, pair.target)]
    return [*terms, pair.relation, pair.confidence, evidence_index]


def _interleave(groups: _Groups) -> list[Statement]:
    """Return the statements of `groups` round-robin, so that a long group does not displace the others."""
    return [row[0] for row in chain.from_iterable(zip_longest(*groups.values())) if row]


def _render_page(data: dict[str, Any]) -> bytes:
    style, script = (
        "".join((files(__package__) / "static" / name).read_text(encoding="utf-8") for name in names)
        for names in (_STYLES, _MODULES)
    )
    script = re.sub(r"^import .*\n", "", script, flags=re.MULTILINE)
    policy = (
        f"default-src 'none'; script-src {_compute_csp_hash(script)}; "
        f"style-src {_compute_csp_hash(style)}; base-uri 'none'"
    )
    # Escape "<", so that no label can close the script element that holds the data.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return _PAGE_TEMPLATE.format(policy=policy, style=style, data=text, script=script).encode()


def _compute_csp_hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
