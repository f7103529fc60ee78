"""Cross-references as keys: links from one entity to the other, or from both to a third term."""

import re

from melt_plugin.graph import Exactness
from melt_plugin.graph.local_names import split_iri
from melt_plugin.preprocess.normalization.value_parsing import is_placeholder
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.bags import Bags, compute_key_rarity

_CODE = re.compile(r"(?:^|[/#])([A-Za-z]+):(\w[\w.-]*)$|[/#]([A-Za-z]+)_([A-Z]?\d+)$")


def normalize_term(text: str) -> str:
    """Return one form for `FMA:7088` and an IRI ending in `/FMA_7088`, and for http and https."""
    text = text.strip()
    code = _CODE.search(text[-100:])
    prefix, number = (code[1] or code[3], code[2] or code[4]) if code else ("", "")
    # In an IRI, only an upper-case prefix denotes a vocabulary: `/item_1` is a local id.
    if code and (prefix.isupper() or "/" not in text):
        return f"{prefix.upper()}:{number}"
    return text.removeprefix("https://").removeprefix("http://")


def build_reference_bags(task: Task) -> Bags:
    """Build bags of the terms that each entity references, plus its own term if that is referenced.

    An entry's role is `vocabulary * len(Exactness) + exactness`.
    """
    source, target = task.graphs
    references = task.concat_tables(
        source.references, target.references, [task.target_offset, len(source.texts), 0]
    ).tolist()
    terms = {text: normalize_term(task.texts[text]) for text in {row[1] for row in references}}
    exactness_by_entry: dict[tuple[int, str], int] = {}
    for owner, text, exactness in references:
        if not is_placeholder(terms[text].rpartition(":")[2]):
            exactness_by_entry[owner, terms[text]] = min(
                exactness, exactness_by_entry.get((owner, terms[text]), exactness)
            )
    term_ids = {term: index for index, term in enumerate(sorted({term for _, term in exactness_by_entry}))}
    if term_ids:
        exactness_by_entry |= {
            entry: Exactness.EXACT
            for entry in enumerate(map(normalize_term, task.iris))
            if entry[1] in term_ids
        }
    vocabularies: dict[str, int] = {}
    vocabulary = [vocabularies.setdefault(_get_vocabulary(term), len(vocabularies)) for term in term_ids]
    rows = [(owner, term_ids[term], exactness) for (owner, term), exactness in exactness_by_entry.items()]
    owner, key, exactness_column = task.make_tensor(rows).reshape(-1, 3).T
    return Bags(
        task,
        owner,
        key,
        compute_key_rarity(task, owner, key),
        task.make_tensor(vocabulary)[key] * len(Exactness) + exactness_column,
    )


def _get_vocabulary(term: str) -> str:
    return split_iri(term)[0] if "/" in term else term.rpartition(":")[0]
