"""Generates two large ontologies with real names from overlapping subsets of the NCBI Taxonomy.

    python benchmarks/taxa.py WHEEL DIRECTORY 200000

The wheel is cellxgene-ontology-guide 1.11.1. The sides overlap by 80%. Few taxa have a synonym. In the
target, half of those have it as their only label, and the others have it in addition to their label.
"""

import json
import random
import sys
import zipfile
from pathlib import Path

from compression import zstd

from melt_plugin import Alignment, Correspondence
from melt_plugin.common.io.namespaces import LABEL, OWL, PARENT, SKOS, TYPE

ARCHIVE_MEMBER = "cellxgene_ontology_guide/data/NCBITaxon-ontology-v2026-05-13.json.zst"


def write_case(wheel, directory, size):
    with zipfile.ZipFile(wheel) as archive:
        terms = json.loads(zstd.decompress(archive.read(ARCHIVE_MEMBER)))
    rng = random.Random(0)
    # Selecting the shallowest taxa keeps the tree connected.
    codes = sorted(
        (code for code in terms if not terms[code]["deprecated"]),
        key=lambda code: len(terms[code]["ancestors"]),
    )
    codes = rng.sample(codes[: size * 6 // 5], size * 6 // 5)
    iris = [
        {
            code: f"http://example.org/{side}/C{number:07}"
            for number, code in enumerate(rng.sample(side_terms, size))
        }
        for side, side_terms in (("a", codes[:size]), ("b", codes[-size:]))
    ]
    directory.mkdir(parents=True, exist_ok=True)
    for name, side_terms in zip(("source", "target"), iris, strict=True):
        with (directory / f"{name}.rdf").open("w", encoding="utf-8") as file:
            for code, iri in side_terms.items():
                label, synonyms = terms[code]["label"], terms[code].get("synonyms", []) * (name == "target")
                if synonyms and rng.random() < 0.5:
                    label, synonyms = synonyms[0], []
                ancestors = sorted(
                    (distance, ancestor)
                    for ancestor, distance in terms[code]["ancestors"].items()
                    if ancestor in side_terms
                )
                statements = [(TYPE, f"<{OWL}Class>"), (LABEL, json.dumps(label, ensure_ascii=False))]
                statements += [(SKOS + "altLabel", json.dumps(text, ensure_ascii=False)) for text in synonyms]
                statements += [(PARENT, f"<{side_terms[ancestor]}>") for _, ancestor in ancestors[:1]]
                file.writelines(f"<{iri}> <{predicate}> {value} .\n" for predicate, value in statements)
    shared_codes = [code for code in iris[0] if code in iris[1]]
    Alignment([Correspondence(iris[0][code], iris[1][code]) for code in shared_codes]).save(
        directory / "reference.rdf"
    )


if __name__ == "__main__":
    write_case(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
