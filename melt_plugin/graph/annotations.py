"""Extracts names, definitions and cross-references, from literals or from intermediate nodes."""

import numpy as np

from melt_plugin.common.io.namespaces import XREF
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.kinds import find_xref_nodes
from melt_plugin.graph.local_names import extract_local_names
from melt_plugin.graph.model import Exactness, Ids, Origin
from melt_plugin.graph.relational_ops import join_rows, stack_columns
from melt_plugin.graph.statements import StatementIndex
from melt_plugin.graph.xref_qualifiers import extract_qualified_xrefs


class AnnotationCollector:
    """Collects a document's annotations. `texts` contains its literals, then texts derived from IRIs."""

    def __init__(self, statements: StatementIndex) -> None:
        self._statements = statements
        self.texts = list(statements.triples.literals)
        self.languages = [*statements.triples.languages, ""]

    def collect_names(self, nodes: Ids) -> Ids:
        """Return rows of (node, origin, text, language), including the local names of `nodes`."""
        texts = {origin: self._collect_texts(predicates) for origin, predicates in v.NAMES.items()}
        local_names = self._add_texts(
            list(extract_local_names((node, self._statements.nodes[node]) for node in nodes.tolist()))
        )
        texts[Origin.LOCAL_NAME] = stack_columns(*local_names.T, len(self.languages) - 1)
        return np.concatenate(
            [stack_columns(rows[:, 0], origin, *rows[:, 1:].T) for origin, rows in texts.items()]
        )

    def collect_definitions(self) -> Ids:
        """Return rows of (node, attribute, text)."""
        rows = self._collect_texts(v.DEFINITIONS)
        return stack_columns(rows[:, 0], self._statements.ids[v.DEFINITION], rows[:, 1])

    def collect_references(self) -> Ids:
        """Return rows of (node, text of the referenced IRI or code, exactness)."""
        statements = self._statements

        def add_exactness(rows: Ids, exactness: Exactness) -> Ids:
            return stack_columns(rows[:, 0], exactness, rows[:, 1])

        qualified_values, qualified_links = extract_qualified_xrefs(statements)
        values = [
            add_exactness(statements.get_values(XREF), Exactness.UNSTATED),
            add_exactness(statements.get_values(*v.IDENTITIES), Exactness.EXACT),
            qualified_values,
        ]
        links = np.concatenate(
            [
                add_exactness(statements.get_links(XREF), Exactness.UNSTATED),
                add_exactness(statements.get_links(*v.IDENTITIES, *v.EQUIVALENCES), Exactness.EXACT),
                qualified_links,
            ]
        )
        is_indirect = (statements.is_blank | statements.mask_nodes(find_xref_nodes(statements)))[links[:, 2]]
        iri_rows = np.concatenate([links[~is_indirect], links[~is_indirect, ::-1]])
        iri_rows[:, 2] = self._add_texts(
            [(node, statements.nodes[other]) for node, _, other in iri_rows.tolist()]
        )[:, 1]
        indirect_rows = join_rows(links[is_indirect], statements.get_values(*v.TEXT_OF_NODE))[:, :3]
        return np.concatenate([*values, indirect_rows, iri_rows])[:, [0, 2, 1]]

    def _collect_texts(self, predicates: tuple[str, ...]) -> Ids:
        statements = self._statements
        indirect_rows = join_rows(statements.get_links(*predicates), statements.get_values(*v.TEXT_OF_NODE))
        return np.concatenate([statements.get_values(*predicates), indirect_rows])

    def _add_texts(self, node_texts: list[tuple[int, str]]) -> Ids:
        start = len(self.texts)
        self.texts.extend(text for _, text in node_texts)
        return stack_columns(
            np.array([node for node, _ in node_texts], dtype=np.int32), np.arange(start, len(self.texts))
        )
