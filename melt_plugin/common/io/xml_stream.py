"""Incremental XML parsing, with limits on entity expansion and depth, and no external resources."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from lxml import etree

from melt_plugin.common.errors import InputError

Element = etree._Element

# huge_tree lifts the depth limit from 256 to 2,048, which nested RDF/XML needs. From libxml2 2.11 on
# it leaves the bound on entity expansion in force; before that, it would remove it.
# Leave collect_ids alone: switching it off makes libxml2 open an external DTD, despite load_dtd.
_PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": etree.LIBXML_VERSION >= (2, 11),
    "remove_comments": True,
    "remove_pis": True,
}
_CHUNK_BYTES = 1 << 16
#: The message for the first pattern that libxml2's error matches. "{}" stands for that error.
_ERROR_MESSAGES = {
    "amplification|entity nesting|entity reference loop": (
        "XML entities expand too far; write them out in the file"
    ),
    "Excessive depth": "XML elements are nested too deeply; export the file again in a flat form",
    "^Entity '.*' not defined": "{}, and external entities are never opened; declare its text in the file",
    "(?i)encoding": "{}; save the file in the encoding that its XML declaration names, or in UTF-8",
    "": "broken XML ({}); fix it, or download the file again if it was cut short",
}


def parse_incrementally(stream: BinaryIO, label: str) -> Iterator[tuple[Element, bool]]:
    """Yield (root, is_complete) after each chunk is parsed.

    Until `is_complete`, the last child at each level may be partial. The caller removes processed elements,
    which keeps the tree small and is much faster than one event per element.
    """
    with _translate_xml_errors(label):
        stream.seek(0)
        _, root = next(etree.iterparse(stream, events=("start",), **_PARSER_OPTIONS))
        parser = etree.XMLPullParser(events=("start",), tag=root.tag, **_PARSER_OPTIONS)
        root = None
        stream.seek(0)
        while chunk := stream.read(_CHUNK_BYTES):
            parser.feed(chunk)
            for _, element in parser.read_events():
                root = element if root is None else root
            if isinstance(root, Element):
                yield root, False
        yield parser.close(), True


@contextmanager
def _translate_xml_errors(label: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.sub(r", line \d+, column \d+$", "", error.msg).split())
        message = next(text for pattern, text in _ERROR_MESSAGES.items() if re.search(pattern, cause))
        raise InputError(f"{label}, line {error.lineno}: {message.format(cause)}") from error
