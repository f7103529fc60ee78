"""Fuzzes the alignment readers with Atheris (`pip install atheris`), under limits on memory and time.

python benchmarks/fuzz_alignments.py sssom|alignment CORPUS_DIRECTORY [--seconds 600]

A document must be read or raise InputError, and what is read must be written in every format to a file that
is read again. The input of each distinct failure is saved beside the corpus, and fuzzing continues.
"""

import argparse
import json
import logging
import random
import re
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["melt_plugin.alignment", "melt_plugin.common.io"]):
    from melt_plugin.alignment import FORMATS, Alignment, rdf_reader, read_alignment  # noqa: F401
    from melt_plugin.alignment.formats import list_dropped_details
    from melt_plugin.alignment.loader import read_pairs
    from melt_plugin.common.errors import InputError

MAX_MEGABYTES, MAX_SECONDS_PER_INPUT, MAX_INPUT_BYTES = 1024, 60, 4096

SSSOM_TABLE = """\
#curie_map: {s: "http://example.org/s/"}
#mapping_set_id: urn:set
#mapping_set_source: [urn:earlier]
#mapping_set_confidence: 0.9
#subject_source: s:v1
#object_type: rdfs literal
subject_id\tpredicate_id\tpredicate_modifier\tobject_id\tobject_label\tconfidence\treviewer_agreement\tother
s:1\tskos:exactMatch\tNot\tT:1\t=1+1\t1\t-1\tunbounded_confidence=1.5
s:2\tskos:closeMatch\t\t\t"a ""b"" c"\t95%\t\t
s:3\towl:sameAs\t\tsssom:NoTermFound\t\t\t\t
"""
SSSOM_JSON = {
    "@context": [{"s": {"@id": "http://example.org/s/", "@prefix": True}}],
    "mapping_set_id": "urn:set",
    "creator_id": ["s:me"],
    "extension_definitions": [{"slot_name": "ext_note", "property": "s:note"}],
    "mappings": [
        {"subject_id": "s:1", "predicate_id": "skos:broadMatch", "object_id": "s:2", "confidence": 1}
    ],
}
SSSOM_TURTLE = """\
@prefix s: <https://w3id.org/sssom/> . @prefix o: <http://www.w3.org/2002/07/owl#> .
<urn:set> a s:MappingSet ; s:extension_definitions [ s:slot_name "ext_a" ; s:property <urn:a> ] .
<urn:r> o:annotatedSource <urn:s> ; o:annotatedProperty o:sameAs ; o:annotatedTarget <urn:t> ; <urn:a> "x" .
"""
ALIGNMENT_XML = """\
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:m="http://melt.dws.uni-mannheim.de/configuration#">
<Alignment><level>2EDOAL</level><onto1><Ontology r:about="urn:s"/></onto1><uri2>urn:t</uri2>
<map><Cell cid="1">
<entity1 r:resource="urn:a"/><entity2><Class r:about="urn:b"/></entity2><relation>close</relation>
<measure>0,5</measure><m:name_confidence>1</m:name_confidence><n xmlns="urn:n" r:a="b">c</n></Cell></map>
</Alignment></r:RDF>"""
SEEDS = {
    "sssom": [SSSOM_TABLE, json.dumps(SSSOM_JSON), SSSOM_TURTLE],
    "alignment": [
        ALIGNMENT_XML,
        'SrcEntity,TgtEntity,Score,Relation,rank\n17,HP:1,"0,5",<=,1\n<s:a>,,,%,2\n',
        "http://a#1|http://b#1|=|0.75|CLS\n",
        "http://a#1\tone\t17\ttwo\nhttp://a#2\tone\t18\ttwo\n",
        "SrcEntity\tTgtEntity\tTgtCandidates\nurn:a\turn:b\t[('urn:b', 0.5), ('c', 1)]\n",
        '{"qid": 0, "source": "urn:a", "candidates": ["urn:b"]}\n',
        "<urn:a> <http://www.w3.org/2002/07/owl#sameAs> <http://relative.invalid/target/1> .\n",
    ],
}


#: Splits a document into words and single other characters.
TOKEN = re.compile(rb"[\w.-]+|.", re.S)
TOKENS = sorted(
    {token for seeds in SEEDS.values() for seed in seeds for token in TOKEN.findall(seed.encode())}
)
TOKENS += [b"[[a]]", b'[{"a": []}]', b"{}", b"null", b"1e999", b"\\ud800", b"\xef\xbf\xbe", b"<Cell/>", b"''"]


def mutate_document(content: bytes, max_size: int, seed: int) -> bytes:
    """Replace, delete or repeat a run of tokens, which keeps more inputs parseable than byte mutations do."""
    rng, tokens = random.Random(seed), TOKEN.findall(content)
    if not tokens or rng.random() < 0.25:
        return atheris.Mutate(content, max_size)
    start, origin = rng.randrange(len(tokens)), rng.randrange(len(tokens))
    copied = tokens[origin : origin + rng.randrange(1, 30)]
    tokens[start : start + rng.choice([0, 1, 1, 1, 3, 10])] = rng.choice([[], [rng.choice(TOKENS)], copied])
    return b"".join(tokens)[:max_size]


def check_document(content: bytes, path: Path) -> None:
    """Raise an exception if `content` breaks the contract of the readers and writers."""
    path.write_bytes(content)
    # One format per input keeps the execution rate high.
    format = FORMATS[len(content) % len(FORMATS)]
    try:
        pairs = read_pairs(path)
        if not isinstance(pairs, Alignment):
            b"".join(pairs.rank_by_alignment(Alignment()).serialize_chunks())
            return
        list_dropped_details(pairs, format)
        path.write_bytes(pairs.serialize(format))
    except InputError:
        return
    read_alignment(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parser", choices=SEEDS)
    parser.add_argument("corpus", type=Path, help="a directory for the inputs, created if absent")
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_args()
    arguments.corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[arguments.parser]):
        (arguments.corpus / f"seed-{index}").write_text(seed, encoding="utf-8")
    logging.disable()
    failures: set[tuple[object, ...]] = set()

    def run_input(content: bytes) -> None:
        try:
            check_document(content, Path(directory, "document"))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (
                key := (type(error), frame.filename, frame.lineno, len(content) % len(FORMATS))
            ) not in failures:
                failures.add(key)
                (path := Path(f"{arguments.corpus}-failure-{len(failures)}")).write_bytes(content)
                print(f"{path}: {error!r:.200} in {frame.name}", flush=True)

    options = {
        "max_total_time": arguments.seconds,
        "rss_limit_mb": MAX_MEGABYTES,
        "timeout": MAX_SECONDS_PER_INPUT,
        "max_len": MAX_INPUT_BYTES,
        "artifact_prefix": f"{arguments.corpus}-",
        "len_control": 0,
        "seed": 1,
    }
    with tempfile.TemporaryDirectory() as directory:
        flags = [f"-{name}={value}" for name, value in options.items()]
        atheris.Setup([sys.argv[0], str(arguments.corpus), *flags], run_input, custom_mutator=mutate_document)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
