"""Converts between user-supplied ids, such as 17 or HP:0001250, and IRIs."""

import re
import unicodedata
from urllib.parse import unquote

from melt_plugin.common.io.namespaces import OBO

#: The base for relative IRIs when a document declares none. The file's own URL would make results depend on
#: its location, and would leak a local path.
DEFAULT_BASE = "http://relative.invalid/"
#: The namespace of ids that are not IRIs. Like relative IRIs, they are local to their document.
LOCAL_ID_NAMESPACE = DEFAULT_BASE + "id/"

#: The characters that are invalid in an IRI, for use in a regex character class.
INVALID_IRI_CHARACTERS = r'\x00-\x20\x7f-\x9f<>"{}|\\^`'

# "HP:0001250" is syntactically an IRI too, but is treated as a CURIE.
_IRI = re.compile(r"[a-z][a-z0-9+.-]*://|(urn|mailto|tag|file):", re.I)
_INVALID_ID_CHARACTER = re.compile(rf"[{INVALID_IRI_CHARACTERS}%/#?\[\]]")


def is_iri(text: str) -> bool:
    """Return whether `text` is a full IRI, as opposed to a CURIE or a local id."""
    return _IRI.match(text) is not None


def id_to_iri(identifier: str) -> str:
    """Return the IRI for `identifier`, a table cell. Angle brackets mark an IRI of any scheme."""
    if identifier.startswith("<") and identifier.endswith(">") and ":" in identifier:
        return identifier[1:-1]
    if is_iri(identifier):
        return identifier
    return LOCAL_ID_NAMESPACE + _INVALID_ID_CHARACTER.sub(
        percent_encode, unicodedata.normalize("NFC", identifier)
    )


def iri_to_id(iri: str) -> str:
    """Return the display form of `iri`; the inverse of `id_to_iri`."""
    identifier = unquote(iri.removeprefix(LOCAL_ID_NAMESPACE)) if iri.startswith(LOCAL_ID_NAMESPACE) else iri
    return (
        identifier
        if identifier and identifier == identifier.strip() and id_to_iri(identifier) == iri
        else f"<{iri}>"
    )


def to_obo_iri(curie: str) -> str:
    """Return the OBO Foundry IRI of a CURIE such as HP:0001250."""
    prefix, _, local_name = curie.partition(":")
    # The specification inserts "#" for every non-numeric id. Published ontologies (NCIT_C12345) insert it
    # only if the id has an underscore, which would make the end of the prefix ambiguous.
    return f"{OBO}{prefix}_{'#' * ('_' in local_name)}{local_name}"


def get_iri_variants(identifier: str) -> tuple[str, ...]:
    """Return the IRIs that `identifier` (an id, or its local IRI) may denote, most likely first."""
    short_id = iri_to_id(identifier) if identifier.startswith(LOCAL_ID_NAMESPACE) else identifier
    if is_iri(short_id):
        return (identifier,)
    # The OWL API puts "#" before the underscore, and other tools omit it.
    obo_iris = dict.fromkeys(
        to_obo_iri(short_id).replace("_#", separator, 1) for separator in ("_#", "#_", "_")
    )
    return identifier, id_to_iri(short_id), short_id, *obo_iris


def percent_encode(match: re.Match[str]) -> str:
    """Return the percent-encoded UTF-8 bytes of the text of `match`."""
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))
