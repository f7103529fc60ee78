"""Collection of both graphs' names and their rewritten variants."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import torch

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    group_keys,
    look_up_values,
    rank_by_group,
    sort_unique,
)
from melt_plugin.graph import Kind
from melt_plugin.preprocess.lexical_resources import load_lexical_resources
from melt_plugin.preprocess.normalization.abbreviations import expand_initialisms, find_expansions
from melt_plugin.preprocess.normalization.compounds import split_compounds
from melt_plugin.preprocess.normalization.declared_names import NameRows, collect_declared_names
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.names import ANY_LANGUAGE, ENGLISH, NameFlag, Names
from melt_plugin.preprocess.normalization.parentheticals import (
    NOTE_RELIABILITY,
    extract_long_forms,
    strip_notes,
)
from melt_plugin.preprocess.normalization.respelling import PhraseList
from melt_plugin.preprocess.normalization.special_tokens import convert_roman_numerals
from melt_plugin.preprocess.normalization.variants import find_respellings
from melt_plugin.preprocess.task import Task

#: The reliability factor for a name with a split compound, or a respelled word or numeral.
_VARIANT_RELIABILITY = 0.99


def collect_names(
    task: Task,
    languages: Languages | None = None,
    *,
    discovery: bool = True,
    abbreviations: bool = True,
    compounds: bool = True,
    variants: bool = True,
) -> Names:
    languages, resources = (
        languages or Languages.from_graphs(task.graphs),
        load_lexical_resources(task.device),
    )
    phrase_ids: defaultdict[str, int] = defaultdict(count().__next__)
    declared = [
        collect_declared_names(task, side, languages, phrase_ids, discovery=discovery) for side in (0, 1)
    ]
    phrases = list(phrase_ids)

    def get_texts(rows: NameRows) -> list[str]:
        return [phrases[index] for index in sort_unique(rows.phrase).tolist()]

    def rewrite_rows(rows: NameRows, changes: Mapping[str, tuple[str, float]], form: int = 0) -> NameRows:
        mapping = sorted(
            (phrase_ids[original], phrase_ids[text], reliability)
            for original, (text, reliability) in changes.items()
        )
        original, replacement = (task.make_tensor([row[column] for row in mapping]) for column in (0, 1))
        factors = torch.tensor([row[2] for row in mapping], device=task.device)
        rows = rows[torch.isin(rows.phrase, original)]
        return replace(
            rows,
            phrase=look_up_values(original, replacement, rows.phrase),
            reliability=rows.reliability * look_up_values(original, factors, rows.phrase),
            form=rows.form & (NameFlag.SYNONYM | NameFlag.RELATED) | form,
        )

    # Instance names are proper names: the graph's compounds, initialisms and language do not apply to them.
    terms = [rows[task.kind[rows.owner] != Kind.INSTANCE] for rows in declared]
    proper_names = NameRows.concatenate(*(rows[task.kind[rows.owner] == Kind.INSTANCE] for rows in declared))
    notes = strip_notes(get_texts(proper_names), resources, are_terms=False, english=languages.is_english)
    name_tables = [proper_names, rewrite_rows(proper_names, notes, NameFlag.SHORTENED)]
    phrase_lists = [PhraseList(get_texts(rows)) for rows in terms]
    expansions = expand_initialisms(phrase_lists[0].texts + phrase_lists[1].texts) if abbreviations else {}
    for side in (0, 1):
        rows = _filter_by_language(terms[side], terms[1 - side])
        own, other = phrase_lists[side], phrase_lists[1 - side]
        split_phrases = (
            own.replace_words(split_compounds(own.words, other.words, english=not languages.is_multilingual))
            if compounds
            else {}
        )
        respellings = (
            own.find_variants(other, find_respellings(own.words, other.words, resources))
            if variants and languages.is_english
            else {}
        )
        numerals = {
            text: converted for text in own.texts if (converted := convert_roman_numerals(text)) != text
        }
        for changes, reliability in (
            (expansions, NOTE_RELIABILITY),
            (split_phrases, _VARIANT_RELIABILITY),
            (respellings, _VARIANT_RELIABILITY),
            (numerals, _VARIANT_RELIABILITY),
        ):
            name_tables.append(
                rewrite_rows(rows, {original: (text, reliability) for original, text in changes.items()})
            )
        if abbreviations:
            # An entity that spells out its own acronym needs no other expansion.
            short_rows = rows[rows.form & (NameFlag.HAS_LONG_FORM | NameFlag.PARENTHETICAL) == 0]
            long_forms = find_expansions(own.texts, other.texts)
            name_tables.append(
                rewrite_rows(
                    short_rows, {short: (text, NOTE_RELIABILITY) for short, text in long_forms.items()}
                )
            )
        notes = strip_notes(own.texts, resources, are_terms=True, english=languages.is_english)
        name_tables += [
            rows,
            rewrite_rows(rows, notes, NameFlag.SHORTENED),
            rewrite_rows(rows, extract_long_forms(own.texts)),
        ]
    return _build_names(task, NameRows.concatenate(*name_tables), list(phrase_ids))


def _filter_by_language(rows: NameRows, other_rows: NameRows) -> NameRows:
    """Drop the names in languages absent from `other_rows`, for entities that have a label in a common
    language.
    """
    is_common_language = torch.isin(rows.language, sort_unique(other_rows.language))
    has_common_label = torch.isin(
        rows.owner, rows.owner[is_common_language & (rows.form & NameFlag.LOCAL == 0)]
    )
    return rows[is_common_language | (rows.language == ANY_LANGUAGE) | ~has_common_label]


def _build_names(task: Task, rows: NameRows, phrases: list[str]) -> Names:
    """Deduplicate `rows`, keeping the highest reliability.

    Among equally reliable names, English ones come first.
    """
    used_ids = sorted(sort_unique(rows.phrase).tolist(), key=phrases.__getitem__)
    old_ids, new_ids = task.make_tensor(used_ids).sort()
    rows = replace(rows, phrase=look_up_values(old_ids, new_ids, rows.phrase))
    rows = rows[rows.phrase.argsort(stable=True)]
    # Positive floats have the same order as their bit patterns.
    sort_key = (2**30 - rows.reliability.view(torch.int32).long()) << 1 | (rows.language > ENGLISH)
    rows = rows[pack_ids(rows.owner, sort_key).argsort(stable=True)]
    language = rows.language * (task.kind[rows.owner] != Kind.INSTANCE)
    _, name = group_keys(pack_ids(group_keys(pack_ids(rows.owner, rows.phrase))[1], language + 1))
    rows = rows[rank_by_group(torch.zeros_like(rows.reliability), name) == 0]
    return Names(
        [phrases[index] for index in used_ids],
        **vars(rows),
        lists=RaggedIndex.from_owners(rows.owner, task.size),
    )
