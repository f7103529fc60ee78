"""The direction that an English property name expresses by its voice and prepositions."""

import re
from enum import Enum, auto
from typing import NamedTuple

import torch

from melt_plugin.preprocess.lexical_resources import Trait, load_lexical_resources
from melt_plugin.preprocess.normalization.tokenization import (
    FUNCTION_WORDS,
    PREPOSITIONS,
    get_base_form,
    tokenize_text,
)

_COPULAS = frozenset({"is", "are", "was", "were", "be", "been"})
_POSSESSIVES = frozenset({"has", "have", "had"})
_PREPOSITIONS = PREPOSITIONS | {"into", "as", "upon", "over", "through"}
_IGNORED_WORDS = FUNCTION_WORDS | _COPULAS | _POSSESSIVES | {"a"}
_INVERSE_MARKER = re.compile(r"^(?:inverse|inv|reverse) (?:of )?(?=\w)| (?:inverse|inv)$")
_SUFFIX = re.compile(r"(?<=..)(?:ing|[eo]rs?|e[dn]|es?|s)$")
_PARTICIPLE = re.compile(r"ed$|^(?:made|built|held|sold|found|born|[a-z]+(?:[kv]en|tten|own))$")
_AGENT_NOUN = re.compile(r"...(?:[eo]r|[ae]nt|ist)$")
#: "X has sibling Y" implies "X is sibling of Y".
_RECIPROCAL_NOUN = re.compile(
    r"\b(?:sibling|spouse|partner|friend|neighbou?r|colleague|cousin|relative|twin|peer|ally|rival|competitor"
    r"|co ?author|co ?worker|(?:class|room|team) ?mate|synonym|antonym|equivalent|opposite|counterpart"
    r"|(?:homo|ortho|para|ana)log(?:ue)?)s?\b"
)
#: The strength of opposite voices if the names have different stems: "has child" is "parent of".
_DIFFERENT_STEM_STRENGTH = 0.5


class Form(Enum):
    #: "has part", "part"
    NOUN = auto()
    #: "is part of"
    NOUN_OF = auto()
    #: "owns", "refers to"
    ACTIVE = auto()
    #: "is owned by", "used in"
    PASSIVE = auto()
    #: "reviews"
    PLURAL_OR_ACTIVE = auto()


class Voice(NamedTuple):
    form: Form
    #: The verb, or the head noun, in base form.
    head: str
    #: The preposition after `head`, or "".
    preposition: str
    #: Whether the name says that it is the inverse of the rest, as "inverse of has part" does.
    is_negated: bool


def parse_voice(text: str) -> Voice | None:
    """Return the voice of the property name `text`, or None if it expresses no direction."""
    plain_text, marker_count = _INVERSE_MARKER.subn("", " ".join(tokenize_text(text)))
    tokens = plain_text.split()
    words = [token for token in tokens if token not in _IGNORED_WORDS or token == "of"]
    end = next((index for index, word in enumerate(words) if word in _PREPOSITIONS), len(words))
    if not end or _RECIPROCAL_NOUN.search(plain_text):
        return None
    last, preposition = words[end - 1], "".join(words[end : end + 1])
    if preposition and words[-1] == "by":
        preposition = "by"
    has_copula = not _COPULAS.isdisjoint(tokens)
    verb = next((word for word in words[:end] if not word.endswith("ly")), last)
    resources = load_lexical_resources(torch.device("cpu"))
    word_id = resources.get_word_ids([get_base_form(verb)])
    if preposition == "by" or (preposition and _PARTICIPLE.search(last)):
        form = Form.PASSIVE
    elif has_copula or tokens[0] in _POSSESSIVES:
        form = Form.NOUN_OF if has_copula and preposition else Form.NOUN
    elif (words == [verb] and verb.endswith("ed")) or (
        resources.has_trait(word_id, Trait.VERB).item() and not _AGENT_NOUN.search(verb)
    ):
        form, last = Form.ACTIVE, verb
    elif get_base_form(verb) != verb and preposition != "of":
        form, last = Form.ACTIVE if preposition else Form.PLURAL_OR_ACTIVE, verb
    else:
        form = Form.NOUN_OF if end == len(words) - 1 else Form.NOUN
    return Voice(form, get_base_form(last), preposition, marker_count == 1)


def score_opposition(first: Voice, second: Voice) -> float:
    """Return 1 if two names state one relation in opposite directions, less if they may, and else 0."""
    stems = [_SUFFIX.sub("", voice.head)[:5] for voice in (first, second)]
    has_same_stem = stems[0].startswith(stems[1]) or stems[1].startswith(stems[0])
    if first.is_negated != second.is_negated:
        return float(has_same_stem and not _are_opposite(first, second, has_same_stem))
    return _are_opposite(first, second, has_same_stem) * (1 if has_same_stem else _DIFFERENT_STEM_STRENGTH)


def _are_opposite(first: Voice, second: Voice, has_same_stem: bool) -> bool:
    first, second = sorted((first, second), key=lambda voice: voice.form.value)
    match first.form, second.form:
        case (Form.NOUN, Form.NOUN_OF):
            return has_same_stem or second.preposition == "of"
        case (Form.NOUN, Form.PASSIVE):
            # An irregular past tense: "bought" and "bought by".
            return first.head == second.head and second.preposition == "by"
        case (Form.NOUN_OF, Form.PLURAL_OR_ACTIVE):
            return first.head == second.head
        # An agent noun names the subject. Other nouns may name the object: "has product" is "produces".
        case (Form.NOUN, Form.ACTIVE | Form.PLURAL_OR_ACTIVE):
            return has_same_stem and first.head != second.head and bool(_AGENT_NOUN.search(first.head))
        case (Form.NOUN_OF, Form.PASSIVE):
            return bool(_AGENT_NOUN.search(first.head)) if second.preposition == "by" else has_same_stem
        # "derives from" is "derived from", and "belongs to" is "owned by".
        case (Form.ACTIVE, Form.PASSIVE) if second.preposition == "by":
            return has_same_stem or not first.preposition
        case (Form.ACTIVE, Form.PASSIVE):
            return has_same_stem and not first.preposition and first.head != second.head
        # "creators" is "created by".
        case (Form.PASSIVE, Form.PLURAL_OR_ACTIVE):
            return has_same_stem and (
                len(first.head) >= len(second.head) + 1 or not _AGENT_NOUN.search(second.head)
            )
    return False
