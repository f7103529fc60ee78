"""Reads the inputs of a review that is matched again, with new releases of some of its files."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from melt_plugin import Settings
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE
from melt_plugin.common.progress import Progress
from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.explain.orientation import GraphIris
from melt_plugin.graph import Graph
from melt_server.review.identifiers import Renames, find_moved_rows, find_respelled_iris
from melt_server.review.inputs import Inputs, read_inputs, swap_documents
from melt_server.review.row_jobs import run_job_again
from melt_server.review.uploads import copy_upload
from melt_server.task import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rematch:
    """How a match differs from the review's previous one."""

    previous_run: Path
    #: The names of the previous files, by field.
    previous_files: Mapping[str, str]
    uploaded_fields: Collection[str]
    #: Whether RobINT's pairs replace the undecided pairs of the imported alignment.
    drop_alignment: bool

    def revise_inputs(
        self,
        inputs: Inputs,
        old_store: EvidenceStore,
        settings: Settings,
        max_bytes: int | None,
        progress: Progress,
    ) -> Inputs:
        """Correct the sides of the uploads, and then renew or drop the imported alignment if that is due."""
        if documents := self._correct_sides(inputs, old_store):
            inputs = read_inputs(documents, max_bytes, progress)
            roles = (f"{documents[side].label} as the {side}" for side in SIDES)
            log.warning("the files were told apart by their content: %s", ", ".join(roles))
        if inputs.alignment is None or "alignment" in self.uploaded_fields:
            return inputs
        if inputs.job and (self.uploaded_fields or self.drop_alignment):
            return run_job_again(inputs, old_store, settings, max_bytes, progress)
        if self.drop_alignment:
            inputs.documents["alignment"].path.unlink()
            return replace(inputs, documents={side: inputs.documents[side] for side in SIDES}, alignment=None)
        return inputs

    def find_renames(self, inputs: Inputs, old_store: EvidenceStore) -> Renames:
        graph_iris = GraphIris(inputs.source.iris, inputs.target.iris)
        renames = [find_respelled_iris(old_store, graph_iris, side) for side in (0, 1)]
        # The ids in an imported alignment are its author's keys, whatever rows they now denote.
        if self.uploaded_fields and (inputs.alignment is None or inputs.job):
            for side, graph in enumerate((inputs.source, inputs.target)):
                renames[side] |= find_moved_rows(
                    old_store, graph, side, by_text=inputs.job == "annotation" and side == 0
                )
        return renames

    def _correct_sides(self, inputs: Inputs, old_store: EvidenceStore) -> Mapping[str, Document] | None:
        """Return the corrected documents if each uploaded graph is a release of the other side, else None."""
        graphs = inputs.source, inputs.target
        sides = [side for side in (0, 1) if SIDES[side] in self.uploaded_fields]
        if not sides or not all(_resembles_other_side(old_store, side, graphs[side]) for side in sides):
            return None
        documents = swap_documents(inputs.documents, *SIDES)
        if len(sides) == 1:
            field = SIDES[sides[0]]
            copy_upload(self.previous_run / field, documents[field].path)
            documents[field] = replace(documents[field], label=self.previous_files[field])
        return documents


def _resembles_other_side(old_store: EvidenceStore, side: int, graph: Graph) -> bool:
    """Return whether `graph` has most entities of the other side, and a far smaller fraction of `side`."""
    iris, texts = set(graph.iris), set(graph.texts)

    def compute_overlap(old_side: int) -> float:
        sql = "SELECT iri, label FROM entities WHERE side = :side AND family >= 0"
        # Lists share ids such as 1, so their labels must agree too.
        is_common = [
            iri in iris and (label in texts or not iri.startswith(LOCAL_ID_NAMESPACE))
            for iri, label in old_store.query(sql, side=old_side)
        ]
        return sum(is_common) / max(1, len(is_common))

    return compute_overlap(1 - side) > max(0.5, 2 * compute_overlap(side))
