"""Counts with HermiT the classes that an alignment makes unsatisfiable, with and without repair."""

import argparse
import re
import subprocess
import tempfile
from importlib.resources import files
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Triple, parse, serialize

import melt_plugin
from melt_plugin.alignment import Alignment
from melt_plugin.common.io.namespaces import OWL
from melt_plugin.evaluate import Evaluation, evaluate, micro_average
from melt_plugin.evaluate.track import Case, find_cases
from melt_plugin.graph import Kind, load_graph
from melt_plugin.graph.parsing import DEFAULT_BASE
from melt_plugin.graph.vocabulary import EQUIVALENT

HERMIT = files("owlready2") / "hermit"
AXIOM_OF_KIND = {
    Kind.CLASS: EQUIVALENT,
    Kind.OBJECT_PROPERTY: OWL + "equivalentProperty",
    Kind.DATA_PROPERTY: OWL + "equivalentProperty",
}


def read_statements(path: Path) -> list[Triple]:
    """Parse an RDF/XML ontology without its owl:imports, which HermiT would fetch and RobINT does not."""
    quads = parse(
        path=path, format=RdfFormat.RDF_XML, base_iri=DEFAULT_BASE, rename_blank_nodes=True, lenient=True
    )
    return [quad.triple for quad in quads if quad.predicate.value != OWL + "imports"]


def build_bridge_axioms(case: Case, alignment: Alignment) -> list[Triple]:
    """Return the class and property equivalences of `alignment` as OWL axioms."""
    graph = load_graph(case.source)
    kinds = dict(zip(graph.iris, graph.kinds.tolist(), strict=True))
    return [
        Triple(NamedNode(cell.source), NamedNode(AXIOM_OF_KIND[kinds[cell.source]]), NamedNode(cell.target))
        for cell in alignment
        if cell.relation == "=" and kinds.get(cell.source) in AXIOM_OF_KIND
    ]


def find_unsatisfiable(triples: list[Triple], timeout_seconds: float) -> set[str]:
    with tempfile.TemporaryDirectory() as directory:
        merged = Path(directory) / "merged.nt"
        serialize(triples, merged, RdfFormat.N_TRIPLES)
        command = ["java", "-cp", str(HERMIT / "HermiT.jar"), "org.semanticweb.HermiT.cli.CommandLine"]
        # The default strategy takes minutes where restrictions form cycles.
        command += ["--expansion-strategy=reuse"]
        command += ["--ignoreUnsupportedDatatypes", "--no-prefixes", "--unsatisfiable", merged.as_uri()]
        process = subprocess.run(command, capture_output=True, text=True, timeout=timeout_seconds, check=True)
    if "Classes equivalent to" not in process.stdout:
        raise subprocess.SubprocessError(process.stderr or process.stdout)
    return set(re.findall(r"^\t(\S+)$", process.stdout, re.MULTILINE)) - {OWL + "Nothing"}


def count_newly_unsatisfiable(case: Case, alignments: list[Alignment], timeout_seconds: float) -> list[str]:
    """Return, per alignment, the number of classes that it makes unsatisfiable, or a failure status."""
    ontology_triples = read_statements(case.source) + read_statements(case.target)
    cache: dict[frozenset[Triple], set[str]] = {}

    def run_reasoner(bridge_axioms: list[Triple]) -> set[str]:
        if frozenset(bridge_axioms) not in cache:
            cache[frozenset(bridge_axioms)] = find_unsatisfiable(
                ontology_triples + bridge_axioms, timeout_seconds
            )
        return cache[frozenset(bridge_axioms)]

    counts = []
    for alignment in alignments:
        try:
            unsatisfiable_classes = run_reasoner(build_bridge_axioms(case, alignment))
            counts.append(str(len(unsatisfiable_classes and unsatisfiable_classes - run_reasoner([]))))
        except subprocess.TimeoutExpired:
            counts.append("timed out")
        except subprocess.SubprocessError as error:
            message = f"{error} {getattr(error, 'stderr', '')}"
            if "nconsistent" not in message:
                raise
            counts.append("inconsistent")
    return counts


def print_track_report(track: Path, timeout_seconds: float) -> None:
    print(f"\n| {track.name} | Pairs | Removed | Unsatisfiable before | After |\n|---|---|---|---|---|")
    scores: list[list[Evaluation]] = []
    for case in find_cases(track):
        unrepaired, repaired = (
            melt_plugin.match(case.source, case.target, repair=enabled) for enabled in (False, True)
        )
        before, after = count_newly_unsatisfiable(case, [unrepaired, repaired], timeout_seconds)
        print(
            f"| {case.name} | {len(unrepaired)} | {len(unrepaired) - len(repaired)} | {before} | {after} |",
            flush=True,
        )
        scores.append([evaluate(alignment, case.reference) for alignment in (unrepaired, repaired)])
    without_repair, with_repair = (micro_average(column).f1 for column in zip(*scores, strict=True))
    print(f"\nF1 {without_repair:.3f} without repair, {with_repair:.3f} with it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, metavar="TRACK_DIRECTORY")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each run of HermiT")
    arguments = parser.parse_args()
    for track in arguments.tracks:
        print_track_report(track, arguments.timeout)


if __name__ == "__main__":
    main()
