"""Special tokens: numbers, signs, single letters and units, which match only when equal."""

import re
import unicodedata

#: A decimal, a dotted code such as 1.14.13, or a list of positions such as 2,4.
_DIGITS = r"\d+(?:[.,]\d+)*"
NUMBER = rf"\u2212?{_DIGITS}(?:(?:st|nd|rd|th)\b)?"
SIGN = r"[+\u2212#<>\u2264\u2265\u2260\u00b1%\u2032]"

_PREFIXES = {"giga": "G", "mega": "M", "kilo": "k", "deci": "d", "centi": "c", "milli": "m", "micro": "μ"}
_PREFIXES |= {"nano": "n", "pico": "p"}
_UNITS = {"gram": "g", "gramme": "g", "litre": "l", "liter": "l", "metre": "m", "meter": "m", "mole": "mol"}
_UNITS |= {"molar": "M", "watt": "W", "volt": "V", "joule": "J", "pascal": "Pa", "hertz": "Hz", "byte": "B"}
#: Symbols that denote another unit in another case. "MG" is not included: drug lists write "500 MG" for mg.
_CASE_SENSITIVE_UNITS = frozenset(
    {"MW", "MV", "MJ", "MPa", "MHz", "MWh", "mM", "μM", "nM", "pM", "kB", "MB", "GB"}
)
_UNIT_SYMBOLS = {
    prefix + unit: symbol if (symbol := short + letter) in _CASE_SENSITIVE_UNITS else symbol.lower()
    for prefix, short in ({"": ""} | _PREFIXES).items()
    for unit, letter in _UNITS.items()
}
_UNIT_SYMBOLS |= {"mcg": "μg", "ug": "μg", "ul": "μl", "um": "μm", "umol": "μmol", "percent": "%"}
_GREEK = {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)}
_GREEK["λ"] = "lambda"

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii xxiv xxv"
_ORDINAL = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_CARDINAL = "one two three four five six seven eight nine ten eleven twelve"
_NUMERALS = {
    word: str(value) for row in (_ROMAN, _ORDINAL, _CARDINAL) for value, word in enumerate(row.split(), 1)
}
#: V and X are letters as often as numerals. `convert_roman_numerals` produces the numeric variant.
_AMBIGUOUS_NUMERALS = {letter: _NUMERALS.pop(letter) for letter in "vx"}
_CANONICAL_FORMS = _NUMERALS | _GREEK | {"+": "positive", "\u2212": "negative"}
_SPECIAL_WORDS = {
    "positive",
    "negative",
    "cis",
    "trans",
    *_GREEK.values(),
    *_UNIT_SYMBOLS.values(),
    *_CASE_SENSITIVE_UNITS,
} - {"mol"}

#: A number, a sign, a single letter, or a repeated special token with its occurrence number.
_SPECIAL_TOKEN = re.compile(rf"\d|{SIGN}|[a-z]$|\S+ ")
_QUANTITY = re.compile(rf"(?=[\d.])({_DIGITS}|(?<![\w.])\.\d+)[ -]?([^\W\d_]+|%)")
#: A hyphen before a number and after no word, or after a word and before none.
_MINUS = re.compile(
    r"(?<![^\s(=<>])[-\u2013](?=\d)|(?<=[^\s-])[-\u2013](?=$|[),/+])|(?<=[A-Z\d])-(?= (?!and |or |to )\w)"
)
#: A hyphen between two markers, of which the last has a sign: "CD4-CD8+".
_MARKER_MINUS = re.compile(r"\b([A-Z]+\d+[A-Za-z]*)-(?=(?:[A-Z]+\d+[A-Za-z]*[+-])+(?!\w))")
#: A Greek letter, except the prefix of a unit such as "μg". Greek text has accents or longer runs.
_GREEK_LETTER = re.compile(r"(?!μ(?:[glLmMsVWJ]|mol|Pa)(?![a-z]))[\u0391-\u03a9\u03b1-\u03c9]")
_GREEK_WORD = re.compile(r"[\u0386-\u03ce]{4}|[\u0386-\u038f\u03ac-\u03af\u03cc-\u03ce]")
#: German sharp s as a substitute for beta.
_FALSE_BETA = re.compile(r"(?<![^\W\dA-Z_])ß(?![^\W\d_])")
#: A spelled-out letter that touches a symbol: "TNFalpha", "NF-kappaB".
GREEK_NAMES = "alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega"
_ATTACHED_GREEK_NAME = re.compile(rf"(?<=[A-Z])(?:{GREEK_NAMES})+(?![a-z])|\b(?:{GREEK_NAMES})(?=[A-Z])")
#: Patterns that start with a lookbehind are slow, so each runs only after a cheap search.
_POSSIBLE_MINUS = re.compile(r"[-\u2013](?![A-Za-z])")
_GREEK_NAME = re.compile(GREEK_NAMES)
_CASE_SENSITIVE_UNIT = re.compile("|".join(_CASE_SENSITIVE_UNITS))
_DIGIT = re.compile(r"\d")
_PRIME = re.compile(r"['\u2019](?<=\d.)(?!s\b)")
_GRADE = re.compile(r"\b(I{2,3}|IV|VI{1,3})(?=[A-Da-d]\d?\b)|\bI(?=[ab]\b)")
_LONE_NUMERAL = re.compile(r"[VXvx](?<=\w .)(?=$|[ ,)])")
_COMPARISONS = {">=": "\u2265", "<=": "\u2264", "!=": "\u2260", "+/-": "\u00b1", " + ": " and ", "&": " and "}
_COMPARISON = re.compile("|".join(map(re.escape, _COMPARISONS)))
_CASE_SENSITIVE_PATTERN = re.compile(rf"(?<![^\d(/ ])({'|'.join(_CASE_SENSITIVE_UNITS)})(?![^\W_])")


def normalize_text(text: str) -> str:
    """Return `text` in lower case, with canonical signs and quantities.

    Case-sensitive units keep their case.
    """
    text = _COMPARISON.sub(lambda match: _COMPARISONS[match[0]], text)
    if _POSSIBLE_MINUS.search(text) or "+" in text:
        text = _MINUS.sub("\u2212", _MARKER_MINUS.sub("\\1\u2212 ", text))
    if not text.isascii() and not _GREEK_WORD.search(text):
        text = _GREEK_LETTER.sub(r" \g<0> ", _FALSE_BETA.sub("β", text))
    if _GREEK_NAME.search(text):
        text = _ATTACHED_GREEK_NAME.sub(lambda match: _GREEK_NAME.sub(r" \g<0> ", match[0]), text)
    if "I" in text:
        text = _GRADE.sub(r"\g<0> ", text)
    if _DIGIT.search(text):
        text = _QUANTITY.sub(_normalize_quantity, _PRIME.sub("\u2032", text))
    if not _CASE_SENSITIVE_UNIT.search(text):
        return text.casefold()
    parts = _CASE_SENSITIVE_PATTERN.split(text)
    return "".join(part if part in _CASE_SENSITIVE_UNITS else part.casefold() for part in parts)


def _normalize_quantity(match: re.Match[str]) -> str:
    """Normalize a number before a unit, as 0,50 to 0.5. Other numbers may be codes and are unchanged."""
    number, word = match.groups()
    unit = _UNIT_SYMBOLS.get(word.lower().removesuffix("s"), word)
    if unit != "%" and unit not in _CASE_SENSITIVE_UNITS and unit.lower() not in _UNIT_SYMBOLS.values():
        return match[0]
    if re.fullmatch(r"\d+,\d\d?|0,\d+", number):
        number = number.replace(",", ".")
    if number.count(".") == 1:
        number = ("0" * (number[0] == ".") + number).rstrip("0").rstrip(".")
    return f"{number} {unit}"


def normalize_special_token(token: str) -> str | None:
    """Return the canonical form of a number, sign or Greek letter, or None for any other `token`."""
    if not token[-1].isdigit() and not token[0].isdigit():
        return _CANONICAL_FORMS.get(token)
    token = token.rstrip("stndrh")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", token):
        return token.replace(",", "")
    return (token.lstrip("0") or "0") if token.isdigit() else token


def is_special_token(word: str) -> bool:
    return word in _SPECIAL_WORDS or _SPECIAL_TOKEN.match(word) is not None


def convert_roman_numerals(text: str) -> str:
    """Replace V and X with numbers where they follow a word, as in "factor X" but not "X chromosome"."""
    return _LONE_NUMERAL.sub(lambda match: _AMBIGUOUS_NUMERALS[match[0].lower()], text)
