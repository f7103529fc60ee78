"""Parses a chat completion as the probability of "yes"."""

import math
import re
from typing import Any, NamedTuple

#: A chat template may put the opening tag into the prompt, so only the closing tag is certain to appear.
_REASONING_END = re.compile(r"[<\[]/(?:think|thinking|thought)[>\]]", re.IGNORECASE)
#: "No" before a noun, as in "No definitions are given", is not an answer.
_FIRST_WORD = re.compile(
    r"\W*(?:answer\W+)?(yes\b|no\b(?![ \t]+(?!(?:they|these|it|the|a|because)\b)\w))", re.IGNORECASE
)
#: A last word that stands alone, as in "Answer: Yes" and "so the answer is no", but not in "yes or no".
_LAST_WORD = re.compile(r"(?:[.:,!?\n{]|\bis\b)[^\w/]*(yes|no)\W*$", re.IGNORECASE)
_MAX_ENDING_LENGTH = 100


class Reply(NamedTuple):
    #: None if the reply neither starts nor ends with yes or no.
    probability: float | None
    #: The reply reached the token limit before the end of a sentence that answers.
    is_truncated: bool
    has_reasoning: bool


def parse_choice(choice: dict[str, Any]) -> Reply:
    """Parse one of a completion's `choices`. A closing answer overrides an opening one."""
    # Gemini omits the message if reasoning uses up the token limit. Mistral sends a list of typed parts.
    content = (choice.get("message") or {}).get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    *reasoning, text = _REASONING_END.split(content)
    is_cut = choice.get("finish_reason") == "length"
    last_word = None if is_cut else _LAST_WORD.search(text[-_MAX_ENDING_LENGTH:])
    match = last_word or _FIRST_WORD.match(text)
    if match is None:
        return Reply(None, is_cut, bool(reasoning))
    tokens = [] if reasoning else (choice.get("logprobs") or {}).get("content") or []
    words = [token for token in tokens if any(map(str.isalpha, token["token"]))]
    probability = _read_probability(match[1].lower(), words[-1:] if last_word else words[:1])
    is_complete = text[match.end() :].lstrip("* ").startswith((".", "!", "\n"))
    return Reply(probability, is_cut and not is_complete, bool(reasoning))


def _read_probability(answer: str, tokens: list[dict[str, Any]]) -> float:
    """Return P(yes) from the token of `answer`, or else 1 or 0. Many servers omit log probabilities."""
    mass = {"yes": 0.0, "no": 0.0}
    for token in tokens:
        for alternative in (token.get("top_logprobs") or []) if _get_word(token) == answer else []:
            if (word := _get_word(alternative)) in mass and alternative["logprob"] is not None:
                mass[word] += math.exp(alternative["logprob"])
    return mass["yes"] / sum(mass.values()) if mass[answer] else float(answer == "yes")


def _get_word(token: dict[str, Any]) -> str:
    return "".join(filter(str.isalpha, token["token"])).lower()
