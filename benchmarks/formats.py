"""Times each reader and writer at two sizes, to show that none grows faster than its input.

python benchmarks/formats.py [--size 10000]
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from melt_plugin.alignment import FORMATS, Alignment, Correspondence, read_alignment
from melt_plugin.alignment.loader import read_pairs
from melt_plugin.alignment.rankings import Query, Rankings
from melt_plugin.common.io.namespaces import OWL, RDF, RDFS
from melt_plugin.graph.parsing import read_triples

SCALE_FACTOR = 10
NAMESPACE = "http://example.org/terms#"
#: A header, the text of term {n} below term {up}, and a footer.
GRAPHS = {
    "Turtle": (
        f"@prefix : <{NAMESPACE}> . @prefix rdfs: <{RDFS}> .\n",
        ':T{n} rdfs:label "term {n}"; rdfs:comment "about {n}"; rdfs:subClassOf :T{up} .\n',
        "",
    ),
    "RDF/XML": (
        f'<rdf:RDF xmlns:rdf="{RDF}" xmlns="{RDFS}">',
        '<Class rdf:about="#T{n}"><label>term {n}</label><subClassOf rdf:resource="#T{up}"/></Class>\n',
        "</rdf:RDF>",
    ),
    "JSON-LD": (
        f'{{"@context": {{"@vocab": "{RDFS}"}}, "@graph": [',
        '{{"@id": "#T{n}", "label": "term {n}", "subClassOf": {{"@id": "#T{up}"}}}},\n',
        "{}]}",
    ),
    "OWL/XML": (
        f'<Ontology xmlns="{OWL}" ontologyIRI="http://example.org/terms">',
        '<SubClassOf><Class IRI="#T{n}"/><Class IRI="#T{up}"/></SubClassOf>\n',
        "</Ontology>",
    ),
    "functional": (f"Prefix(:=<{NAMESPACE}>) Ontology(", "SubClassOf(:T{n} :T{up})\n", ")"),
    "OBO": (
        "format-version: 1.2\n",
        '[Term]\nid: T:{n}\nname: t{n}\ndef: "about {n}" []\nis_a: T:{up}\n',
        "",
    ),
    "OBO with xrefs": (
        "format-version: 1.2\n",
        '[Term]\nid: T:{n}\nname: t{n}\nxref: X:{n} {{source="T:equivalentTo", source="Y:{n}"}}\n',
        "",
    ),
    "OBO Graphs": (
        '{"graphs": [{"nodes": [',
        '{{"id": "T:{n}", "type": "CLASS", "lbl": "t{n}", "meta": {{"xrefs": [{{"val": "X:{up}"}}]}}}},\n',
        "null]}]}",
    ),
    "term list": ("id,label,synonyms,parent\n", "{n},term {n},word {n}|name {n},{up}\n", ""),
}
#: The same for the alignments that are read and not written.
ALIGNMENTS = {
    "LogMap": ("", f"{NAMESPACE}S{{n}}|{NAMESPACE}T{{n}}|=|0.5|CLS\n", ""),
    "SSSOM JSON": (
        f'{{"curie_map": {{"x": "{NAMESPACE}"}}, "mappings": [',
        '{{"subject_id": "x:S{n}", "predicate_id": "skos:exactMatch", "object_id": "x:T{n}"}},\n',
        '{"subject_id": "x:S", "predicate_id": "skos:exactMatch", "object_id": "x:T"}]}',
    ),
}


def iter_jobs(size: int, directory: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield (name, callable) per job. Each reader follows the writer of its input file."""
    path = directory / "document"
    cells = [
        Correspondence(
            f"{NAMESPACE}S{n}", f"{NAMESPACE}T{n}", confidence=0.5, source_label=f"term {n}", kind="class"
        )
        for n in range(size)
    ]
    accented = Alignment([Correspondence(f"{cell.source}é", cell.target) for cell in cells])
    write_cases = [(format, format, Alignment(cells)) for format in FORMATS]
    for name, format, alignment in [*write_cases, ("sssom, accented", "sssom", accented)]:
        yield f"write {name}", partial(alignment.save, path, format)
        yield f"read {name}", partial(read_alignment, path)
    targets = [cell.target for cell in cells[:100]]
    rankings = Rankings([Query(cell.source, cell.target, targets, [0.5] * 100) for cell in cells[::100]])
    yield "write rankings", lambda: path.write_bytes(b"".join(rankings.serialize_chunks()))
    yield "read rankings", partial(read_pairs, path)
    for read, documents in ((read_alignment, ALIGNMENTS), (read_triples, GRAPHS)):
        for name, (header, term, footer) in documents.items():
            path.write_text(header + "".join(term.format(n=n, up=n // 2) for n in range(size)) + footer)
            yield f"read {name}", partial(read, path)


def measure_timings(size: int) -> dict[str, float]:
    """Return CPU seconds by job name; system load affects them less than wall-clock time."""
    seconds_by_job = {}
    with tempfile.TemporaryDirectory() as directory:
        for name, job in iter_jobs(size, Path(directory)):
            start_time = time.process_time()
            job()
            seconds_by_job[name] = time.process_time() - start_time
    return seconds_by_job


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=10_000, help="terms or pairs in the smaller run")
    size = parser.parse_args().size
    # The first use of a format imports its library.
    measure_timings(100)
    small, large = measure_timings(size), measure_timings(SCALE_FACTOR * size)
    print(f"{'seconds':<24}{size:>10,}{SCALE_FACTOR * size:>10,}{'growth':>10}")
    for name, seconds in small.items():
        print(f"{name:<24}{seconds:>10.2f}{large[name]:>10.2f}{large[name] / seconds:>10.1f}")


if __name__ == "__main__":
    main()
