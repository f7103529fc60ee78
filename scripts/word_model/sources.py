"""The open synonyms and hierarchies that the word model learns from. Cross-references are never read."""

import json
import re
import zipfile
from collections import Counter, defaultdict
from compression import zstd
from dataclasses import dataclass, field
from pathlib import Path

from melt_plugin.preprocess.lexical_resources import Relation, Trait
from melt_plugin.preprocess.normalization.tokenization import (
    PREPOSITIONS,
    extract_content_words,
    get_base_form,
    normalize_name,
    tokenize_text,
)

#: The versions in the wheel of cellxgene-ontology-guide 1.11.1.
ONTOLOGIES = {
    "UBERON": "v2026-04-01",
    "CL": "v2026-03-26",
    "EFO": "v3.90.0",
    "PATO": "v2025-05-14",
    "CHEBI": "2026-05-01",
}
#: The ChEBI copy has no synonyms, so its plain names provide only contrasts.
_PLAIN_CHEMICAL = re.compile(r"[a-z]{4,16}( [a-z]{2,16}){1,2}")
_MAX_SENSE_RANK = 3
_POINTERS = {"!": Relation.OPPOSITE, "\\": Relation.PERTAINS, "+": Relation.DERIVED}


@dataclass
class Concept:
    #: Each name with its sense rank: the number of its senses that are more frequent.
    names: dict[str, int]
    parents: list[str]


@dataclass
class Dictionary:
    traits: dict[str, Trait] = field(default_factory=lambda: defaultdict(lambda: Trait(0)))
    #: The frequency of each word in WordNet's glosses.
    counts: Counter[str] = field(default_factory=Counter)
    relations: dict[tuple[str, str], Relation] = field(
        default_factory=lambda: defaultdict(lambda: Relation(0))
    )


def find_head_noun(tokens):
    """Return the last of `tokens` before any inner preposition, in base form."""
    end = next((index for index in range(1, len(tokens) - 1) if tokens[index] in PREPOSITIONS), len(tokens))
    return get_base_form(tokens[end - 1])


def extract_name_words(name: str) -> list[str]:
    return extract_content_words(tokenize_text(normalize_name(name)))


def read_ontology(wheel: Path, prefix: str) -> dict[str, Concept]:
    """Return the non-deprecated terms with `prefix`. EFO's obsolete terms moved to MONDO and are excluded."""
    with zipfile.ZipFile(wheel) as archive:
        compressed = archive.read(
            f"cellxgene_ontology_guide/data/{prefix}-ontology-{ONTOLOGIES[prefix]}.json.zst"
        )
    terms = {
        code: term
        for code, term in json.loads(zstd.decompress(compressed)).items()
        if code.startswith(prefix) and not term["deprecated"] and _is_plain_name(term["label"])
        if prefix != "CHEBI" or _PLAIN_CHEMICAL.fullmatch(term["label"])
    }

    def is_parent(term: dict, code: str) -> bool:
        # The wheel does not distinguish part-of from is-a, and UBERON has many part-of edges.
        heads = {find_head_noun(tokenize_text(entry["label"])) for entry in (term, terms[code])}
        return prefix != "UBERON" or len(heads) == 1

    return {
        code: Concept(
            dict.fromkeys(filter(_is_plain_name, [term["label"], *term.get("synonyms", [])]), 0),
            [
                ancestor
                for ancestor, distance in term["ancestors"].items()
                if distance == 1 and ancestor in terms and is_parent(term, ancestor)
            ],
        )
        for code, term in terms.items()
    }


def _is_plain_name(name: str) -> bool:
    return name.isascii() and name.count(" ") < 10 and "(" not in name and bool(re.search("[a-z]{3}", name))


def read_wordnet(directory: Path) -> tuple[dict[str, Concept], Dictionary]:
    """Return WordNet's common nouns as concepts, and dictionary of single words from all parts of speech."""
    senses, synsets, dictionary = {}, {}, Dictionary()
    for part_of_speech, pos_code in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for lemma, _, count, *rest in map(str.split, _read_lines(directory / f"index.{part_of_speech}")):
            senses |= {(lemma, pos_code + offset): rank for rank, offset in enumerate(rest[-int(count) :])}
        for line in _read_lines(directory / f"data.{part_of_speech}"):
            head, _, gloss = line.partition("|")
            offset, _, _, count, *rest = head.split()
            size = 2 * int(count, 16)
            lemmas = [lemma.partition("(")[0] for lemma in rest[:size:2]]
            pointers = [rest[size + 1 + 4 * n : size + 5 + 4 * n] for n in range(int(rest[size]))]
            links = [
                (kind, target_pos.replace("s", "a") + target_id, ends)
                for kind, target_id, target_pos, ends in pointers
            ]
            synsets[pos_code + offset] = lemmas, links
            dictionary.counts.update(extract_name_words(gloss))

    def list_members(code: str) -> list[tuple[str, int]]:
        """Each lemma as one word, or as "" if it is several, with the rank of this sense."""
        lemma_words = [(extract_name_words(lemma), senses[lemma.lower(), code]) for lemma in synsets[code][0]]
        return [(words[0] if len(words) == 1 else "", rank) for words, rank in lemma_words]

    synset_members = {code: list_members(code) for code in synsets}
    for code, (lemmas, links) in synsets.items():
        _add_synset(dictionary, code, lemmas, links, synset_members)
    _mark_parts_of_speech(dictionary, directory, synset_members)
    concepts = {
        code: Concept(
            {
                lemma.replace("_", " "): rank
                for lemma in lemmas
                if (rank := senses[lemma.lower(), code]) <= _MAX_SENSE_RANK and _is_plain_name(lemma)
            },
            [target_id for kind, target_id, _ in links if kind == "@"],
        )
        for code, (lemmas, links) in synsets.items()
        if code[0] == "n" and all(kind != "@i" for kind, _, _ in links)
    }
    return concepts, dictionary


def _add_synset(
    dictionary: Dictionary, code: str, lemmas: list[str], links: list, synset_members: dict
) -> None:
    def add_relation(first: str, second: str, relation: Relation) -> None:
        if first and second and first != second:
            inverse = Relation.BROADER if relation == Relation.NARROWER else relation
            dictionary.relations[min(first, second), max(first, second)] |= (
                relation if first < second else inverse
            )

    for lemma, (word, rank) in zip(lemmas, synset_members[code], strict=True):
        dictionary.traits[word] |= Trait.ACRONYM if lemma.isupper() else Trait.ORDINARY * lemma.islower()
        for other, other_rank in synset_members[code]:
            primary_sense_count = (
                (rank == 0) + (other_rank == 0) if rank + other_rank <= _MAX_SENSE_RANK else 0
            )
            add_relation(
                word,
                other,
                (Relation.RARELY_SYNONYM, Relation.SOMETIMES_SYNONYM, Relation.SYNONYM)[primary_sense_count],
            )
    for kind, target_id, ends in links:
        if kind in _POINTERS:
            first, second = int(ends[:2], 16), int(ends[2:], 16)
            if first:
                add_relation(
                    synset_members[code][first - 1][0],
                    synset_members[target_id][second - 1][0],
                    _POINTERS[kind],
                )
        elif kind in ("@", "&"):
            for word, rank in synset_members[code]:
                for other, other_rank in synset_members[target_id]:
                    if rank + other_rank <= (kind == "@"):
                        add_relation(
                            word, other, Relation.NARROWER if kind == "@" else Relation.RARELY_SYNONYM
                        )


def _mark_parts_of_speech(dictionary: Dictionary, directory: Path, synset_members: dict) -> None:
    pos_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for code, members in synset_members.items():
        for word, _ in members:
            pos_counts[word][code[0]] += 1
    for key, _, count in map(str.split, _read_lines(directory / "cntlist.rev")):
        lemma, _, sense = key.partition("%")
        pos_counts[" ".join(extract_name_words(lemma))]["nvara"[int(sense[0]) - 1]] += int(count)
    for word in list(dictionary.traits):
        word_counts = pos_counts[word]
        dictionary.traits[word] |= Trait.NOUN * (word_counts["n"] > 0)
        dictionary.traits[word] |= Trait.ADJECTIVE * (
            word_counts["a"] + word_counts["r"] >= max(1, word_counts["n"])
        )
        dictionary.traits[word] |= Trait.VERB * (word_counts["v"] > word_counts["n"])


def _read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="ascii").splitlines() if not line.startswith(" ")]
