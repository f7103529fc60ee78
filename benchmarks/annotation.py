"""Annotation of the UK Biobank traits with MONDO, beside text2term, in whole processes that take turns.

    python benchmarks/annotation.py [--text2term PYTHON] [--runs 3]

PYTHON is the interpreter of an environment that holds text2term. That reads only OWL, so the ontology is also
written as RDF/XML, outside the timing, and both tools get that file. The data lies in field/ukb-mondo, or in
field/sets.tar.xz, beside the benchmark data.
"""

import argparse
import csv
import os
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from melt_plugin.common.io.namespaces import OWL, TYPE
from melt_plugin.graph.parsing import read_triples
from processes import DATA_DIRECTORY, ROBINT, measure_command

DATASET_NAME = "ukb-mondo"
#: text2term truncates its candidates before sorting them, so `max_mappings` is set high.
TEXT2TERM_SCRIPT = """
import csv, sys, text2term
rows = list(csv.DictReader(open(sys.argv[1], encoding="utf-8")))
found = text2term.map_terms(
    [row["label"] for row in rows], sys.argv[2], source_terms_ids=[row["id"] for row in rows],
    max_mappings=50, min_score=0, excl_deprecated=True,
)
found = found.rename(columns={"Source Term ID": "source", "Mapped Term IRI": "target"})
found.sort_values("Mapping Score", ascending=False, kind="stable").to_csv(sys.argv[3], sep="\\t")
"""


def extract_dataset(field_directory, scratch_directory):
    if (field_directory / DATASET_NAME).is_dir():
        return field_directory / DATASET_NAME
    with tarfile.open(field_directory / "sets.tar.xz") as archive:
        archive.extractall(
            scratch_directory, [item for item in archive if DATASET_NAME in item.name], filter="data"
        )
    return next(scratch_directory.rglob(DATASET_NAME))


def write_owl(ontology, path):
    triples = read_triples(ontology)

    def build_triples(rows, build_object):
        named_rows = (row for row in rows.tolist() if not triples.nodes[row[0]].startswith("_:"))
        return [
            Triple(*(NamedNode(triples.nodes[index]) for index in row[:2]), build_object(row[2]))
            for row in named_rows
        ]

    links = build_triples(triples.links, lambda index: NamedNode(triples.nodes[index]))
    values = build_triples(triples.values, lambda index: Literal(triples.literals[index]))
    # Owlready2, text2term's parser, skips the values of an undeclared property.
    declaration = NamedNode(TYPE), NamedNode(OWL + "AnnotationProperty")
    links += [Triple(predicate, *declaration) for predicate in {item.predicate for item in values}]
    serialize(sorted(links + values, key=lambda item: item.subject.value), path, RdfFormat.RDF_XML)


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def compute_accuracy(result, reference):
    """Return the top-1 and top-5 accuracy of `result` over the rows of `reference`."""
    candidates_by_source = defaultdict(list)
    for row in read_table(result):
        candidates_by_source[row["source"]].append(row["target"])
    reference_rows = read_table(reference)
    return [
        sum(row["TgtEntity"] in candidates_by_source[row["SrcEntity"]][:k] for row in reference_rows)
        / len(reference_rows)
        for k in (1, 5)
    ]


def iter_systems(data, owl, result, text2term, scratch_directory):
    """Yield (name, command, subprocess options) for each system."""
    if text2term:
        command = [text2term, "-c", TEXT2TERM_SCRIPT, data / "source.csv", owl, result]
        yield "text2term, RDF/XML", command, {"cwd": scratch_directory, "stderr": subprocess.DEVNULL}
    # HF_HOME is pinned so that changing XDG_CACHE_HOME does not move the model cache.
    models = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    for syntax, ontology in (("RDF/XML", owl), ("OBO", data / "target.obo")):
        options = {
            "env": os.environ | {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=scratch_directory), "HF_HOME": models}
        }
        command = [*ROBINT, "annotate", "-q", data / "source.csv", ontology, "-o", result]
        yield f"RobINT, {syntax}, first list", command, options
        yield f"RobINT, {syntax}, kept index", command, options


def main(field_directory, text2term, run_count):
    measurements, accuracies = defaultdict(list), {}
    with tempfile.TemporaryDirectory() as name:
        scratch_directory = Path(name)
        data, owl, result = (
            extract_dataset(field_directory, scratch_directory),
            scratch_directory / "target.owl",
            scratch_directory / "result.tsv",
        )
        write_owl(data / "target.obo", owl)
        for _ in range(run_count):
            for tool, command, options in iter_systems(data, owl, result, text2term, scratch_directory):
                measurements[tool].append(measure_command(command, **options))
                accuracies[tool] = compute_accuracy(result, data / "reference.tsv")
    print("| Tool | Top 1 | Top 5 | Seconds | Peak GB |\n|---|---|---|---|---|")
    for tool, samples in measurements.items():
        seconds, peak = map(median, zip(*samples, strict=True))
        print(
            f"| {tool} | {accuracies[tool][0]:.3f} | {accuracies[tool][1]:.3f} | {seconds:.1f} | {peak:.2f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--field", type=Path, default=DATA_DIRECTORY.parent / "field", help="the directory of the field sets"
    )
    parser.add_argument("--text2term", type=Path, metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    main(arguments.field, arguments.text2term and arguments.text2term.absolute(), arguments.runs)
