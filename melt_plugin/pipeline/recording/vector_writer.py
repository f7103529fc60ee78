"""Writes the quantized name vectors into an evidence store."""

from melt_plugin.explain.evidence_store import EvidenceStore
from melt_plugin.explain.similarity import INT8_SCALE, OWNER_DTYPE
from melt_plugin.pipeline.analysis import Analysis

_BLOCK_SIZE = 2048


def record_vectors(evidence_store: EvidenceStore, analysis: Analysis) -> None:
    """Insert the name vectors in blocks, each of one side and one category."""
    if analysis.context is None:
        return
    task, names, vectors = analysis.task, analysis.context.names, analysis.context.vectors.phrases.approximate
    _, rows = names.lists.flatten()
    owners = names.owner[rows]
    for side, on_side in enumerate((owners < task.target_offset, owners >= task.target_offset)):
        for category in task.category[owners[on_side]].unique().tolist():
            for block in rows[on_side & (task.category[owners] == category)].split(_BLOCK_SIZE):
                ids = names.owner[block].cpu().numpy().astype(OWNER_DTYPE)
                quantized = (vectors[names.phrase[block]].float() * INT8_SCALE).round().char().cpu().numpy()
                evidence_store.connection.execute(
                    "INSERT INTO vectors VALUES (?, ?, ?, ?, ?, ?)",
                    (side, category, int(ids.min()), int(ids.max()), ids.tobytes(), quantized.tobytes()),
                )
