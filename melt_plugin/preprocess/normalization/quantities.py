"""Parsing of numbers with separators, a currency or a unit."""

import re

#: By base unit, the conversion factors to it. Plurals may add an "s".
_UNIT_FACTORS: dict[str, dict[str, float]] = {
    "m": {
        "mm millimeter millimetre": 1e-3,
        "cm centimeter centimetre": 1e-2,
        "m meter metre": 1,
        "km kilometer kilometre": 1e3,
        'in inch inches "': 0.0254,
        "ft foot feet": 0.3048,
        "yd yard": 0.9144,
        "mi mile": 1609.344,
    },
    "kg": {
        "mg milligram": 1e-6,
        "g gram": 1e-3,
        "kg kilogram": 1,
        "oz ounce": 0.028349523125,
        "lb pound": 0.45359237,
    },
    "l": {"ml milliliter millilitre": 1e-3, "cl": 1e-2, "l liter litre": 1},
    "s": {"sec second": 1, "min minute": 60, "h hr hour": 3600},
    "byte": {"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "hz": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "w": {"w watt": 1, "kw kilowatt": 1e3},
}
_UNITS = {
    unit: (factor, base_unit)
    for base_unit, factors in _UNIT_FACTORS.items()
    for units, factor in factors.items()
    for unit in units.split()
}
_CURRENCY = r"(?:[$€£¥₹]|us\$|usd|eur|gbp|chf|jpy|cad|aud)"
_QUANTITY = re.compile(
    rf"(?:{_CURRENCY} ?)?(?P<sign>[-+\u2212]?)(?:"
    r"(?P<plain>(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?)"
    r"|(?P<grouped>[1-9]\d{0,2}(?:,\d{3}){1,4}(?:\.\d+)?)"
    r"|(?P<comma>(?:\d{1,15}|\d{1,3}(?:[. ]\d{3}){1,4}),\d+)"
    rf")(?: ?(?:{_CURRENCY}|%|(?P<unit>{'|'.join(_UNITS)})s?\.?))?"
)


def parse_quantity(text: str) -> tuple[float, float, str] | None:
    """Parse lower-case `text` into a number, its unit's factor and the base unit, or return None.

    Without a unit, the factor is 1 and the base unit is empty.
    """
    match = _QUANTITY.fullmatch(text)
    if not match:
        return None
    if match["comma"]:
        digits = match["comma"].replace(".", "").replace(" ", "").replace(",", ".")
    else:
        digits = match["plain"] or match["grouped"].replace(",", "")
    number = float(digits) * (1 if match["sign"] in ("", "+") else -1) + 0.0
    return number, *_UNITS.get(match["unit"], (1, ""))
