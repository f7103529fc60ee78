"""Runs the annotation or crosswalk of a row review again, with the options that its last result implies."""

from collections import Counter
from dataclasses import replace
from functools import partial

from melt_plugin import Alignment, InputError, Settings, build_crosswalk, read_alignment
from melt_plugin.annotation import Annotations
from melt_plugin.annotation.annotator import MAX_TOP
from melt_plugin.annotation.crosswalk import Level
from melt_plugin.annotation.review_source import load_annotated_terms, read_annotated_column
from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.common.progress import Progress
from melt_plugin.explain import EvidenceStore
from melt_server.review.inputs import Inputs
from melt_server.review.row_export import CANDIDATE_COLUMNS

#: For each distinct target of an imported pair, its depth and whether it is a leaf.
_TARGET_LEVELS_SQL = """WITH RECURSIVE
    parents AS (SELECT head, tail FROM edges WHERE relation IN (SELECT id FROM entities WHERE iri = :parent)),
    paths(target, ancestor, depth) AS (
        SELECT target, target, 1 FROM pairs JOIN entities ON id = target WHERE listed AND state = 'present'
        UNION SELECT target, tail, depth + 1 FROM paths JOIN parents ON head = ancestor WHERE depth < 50)
    SELECT max(depth), target NOT IN (SELECT tail FROM parents) FROM paths GROUP BY target"""


def run_job_again(
    inputs: Inputs, old_store: EvidenceStore, settings: Settings, max_bytes: int | None, progress: Progress
) -> Inputs:
    """Return `inputs` with a new result in place of the imported one, in the same format and file."""
    previous, source, path = inputs.alignment, inputs.documents["source"], inputs.documents["alignment"].path
    assert previous is not None
    top = min(MAX_TOP, max(Counter(cell.source for cell in previous).values()))
    if inputs.job == "crosswalk":
        options = {name: getattr(settings, name) for name in ("model", "device", "cache")}
        result = build_crosswalk(
            inputs.source, inputs.target, _infer_level(old_store), top, progress=progress, **options
        )
    else:
        result = _annotate_list(inputs, previous, top, settings, max_bytes, progress)
    result.save(path, previous.format)
    alignment = read_alignment(path)
    if not any(cell.source_label for cell in alignment):
        raise InputError(f"{source.label}: all of its terms are empty; check that it is the right file")
    rows = source.read(partial(load_annotated_terms, alignment=alignment, max_bytes=max_bytes))
    return replace(inputs, source=rows or inputs.source, alignment=alignment, is_renewed=True)


def _annotate_list(
    inputs: Inputs,
    previous: Alignment,
    top: int,
    settings: Settings,
    max_bytes: int | None,
    progress: Progress,
) -> Annotations:
    from melt_plugin.annotation.stages import LazyOntology, annotate_terms

    terms = inputs.documents["source"].read(
        partial(read_annotated_column, alignment=previous, max_bytes=max_bytes)
    )
    keep_columns = previous.format == "tsv" and not set(previous.extra_columns()) <= set(CANDIDATE_COLUMNS)
    return annotate_terms(
        terms, LazyOntology(inputs.target), top, settings, progress, keep_columns=keep_columns
    )


def _infer_level(old_store: EvidenceStore) -> Level:
    """Return "leaves" or a depth if all targets of the previous crosswalk have that level."""
    levels = old_store.query(_TARGET_LEVELS_SQL, parent=PARENT).fetchall()
    if all(is_leaf for _, is_leaf in levels):
        return "leaves"
    depths: set[int] = {depth for depth, _ in levels}
    return depths.pop() if len(depths) == 1 else None
