"""The searchable text of an entity, and the SQL conditions for a search query."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

from melt_plugin.graph.local_names import split_iri

_ACCENTS = re.compile("[\u0300-\u036f]")
_MAX_QUERY_WORDS = 8
#: SQLite limits the length of a pattern.
_MAX_WORD_LENGTH = 200
#: SQL condition: the entity is an instance with a value that matches the named GLOB pattern.
_HAS_VALUE = """kind = 'instance'
    AND EXISTS (SELECT 1 FROM attributes WHERE entity = id AND text GLOB :{})"""


def fold_text(text: str) -> str:
    """Remove case and accents, and replace "_" and ":" by spaces so that HP:0001251 equals HP_0001251."""
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return text.replace("_", " ").replace(":", " ")


def build_search_text(iri: str, names: Iterable[str]) -> str:
    """Return the folded local name and `names`, one per line.

    The namespace is omitted: it matches every entity.
    """
    return fold_text("\n".join(["", unquote(split_iri(iri)[1]), *names, ""]))


def build_word_conditions(search: str) -> tuple[list[str], dict[str, str]]:
    """Return an SQL condition on `entities` for each word of `search`, and their named parameters."""
    conditions: list[str] = []
    parameters: dict[str, str] = {}
    for word_index, word in enumerate(search.split()[:_MAX_QUERY_WORDS]):
        parameter = f"word{word_index}"
        parameters |= {parameter: fold_text(word), f"{parameter}_value": _build_glob(word)}
        alternatives = [f"instr(words, :{parameter}) > 0", _HAS_VALUE.format(f"{parameter}_value")]
        if "/" in word or "#" in word:
            parameters[f"{parameter}_iri"] = word.strip("<>").lower()
            alternatives.append(f"instr(lower(iri), :{parameter}_iri) > 0")
        elif ":" in word.strip(":"):
            # The prefix of a CURIE need not be in the IRI.
            parameters[f"{parameter}_id"] = f"\n{fold_text(word.partition(':')[2])}\n"
            alternatives.append(f"instr(words, :{parameter}_id) > 0")
        conditions.append(f"({' OR '.join(alternatives)})")
    return conditions, parameters


def _build_glob(word: str) -> str:
    """Return a pattern for texts that contain `word` in any case. LIKE would fold only ASCII letters."""
    classes = (
        "[" + "".join(case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1) + "]"
        if letter.isalpha() or letter in "*?["
        else letter
        for letter in word[:_MAX_WORD_LENGTH]
    )
    return f"*{''.join(classes)}*"
