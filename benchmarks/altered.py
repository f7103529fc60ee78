"""F1 on instances whose values and structure were altered, by seeded perturbation of the public sets.

    python benchmarks/altered.py SCRATCH_DIRECTORY [--field DIRECTORY] [--seed 0]

Each case keeps its source and its reference. Its target is rewritten once for each kind of alteration.
`--field` adds the record sets, from a directory with abt-buy, dblp-acm and imdb-tmdb.
"""

import argparse
import random
import re
import string
from dataclasses import replace
from datetime import date
from hashlib import sha1
from pathlib import Path

from pyoxigraph import Literal, NamedNode

import melt_plugin
from melt_plugin import Alignment, Correspondence, load_graph, read_alignment
from melt_plugin.common.io.namespaces import LABEL, TYPE
from melt_plugin.datasets import load_dataset
from melt_plugin.evaluate import evaluate
from melt_plugin.graph import Kind
from processes import DATA_DIRECTORY

#: For each kind of alteration, the probability that each change is applied to a statement.
ALTERATIONS = {
    "values": {"typos": 0.7, "words": 0.4, "format": 0.8},
    "structure": {"drop": 0.3, "split": 0.4, "merge": 0.3, "nest": 0.4},
    "both": {"typos": 0.7, "words": 0.4, "format": 0.8, "drop": 0.3, "split": 0.3, "merge": 0.2, "nest": 0.3},
}
#: The probability of a typo per character in a misspelled value.
TYPO_RATE = 0.15
NAMESPACE = "http://altered.example/"


def add_typos(text, rng):
    letters = []
    for letter in text:
        replacement = rng.choice(string.digits if letter.isdigit() else string.ascii_lowercase)
        letters.append(
            rng.choice(["", replacement, letter + replacement]) if rng.random() < TYPO_RATE else letter
        )
    return "".join(letters)


def perturb_words(text, rng):
    """Shuffle the words of `text`, drop one, or abbreviate the first to its initial."""
    words = text.split()
    if len(words) > 1:
        match rng.randrange(3):
            case 0:
                rng.shuffle(words)
            case 1:
                del words[rng.randrange(len(words))]
            case 2:
                words[0] = words[0][0] + "."
    return " ".join(words)


def change_format(text, rng):
    if date_match := re.match(r"([12]\d{3})-(0[1-9]|1[0-2])-([01][1-9]|2[0-8])", text):
        return date(*map(int, date_match.groups())).strftime(
            rng.choice(["%d/%m/%Y", "%B %d, %Y", "%d %b %Y"])
        )
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return f"{float(text):,.2f}"
    return rng.choice([text.upper(), text.lower(), text.replace(" ", "")])


def group_statements(graph, iris):
    """Return (links, values) by subject IRI. Every name of an instance becomes a label."""
    statements = {iri: ([], []) for iri in iris}
    for head, relation, tail in graph.edges.tolist():
        statements[iris[head]][0].append((iris[relation], iris[tail]))
    for entity, attribute, text in graph.attributes.tolist():
        statements[iris[entity]][1].append((iris[attribute], graph.texts[text]))
    for entity, _, text, _ in graph.names.tolist():
        if graph.kinds[entity] == Kind.INSTANCE:
            statements[iris[entity]][1].append((LABEL, graph.texts[text].replace("_", " ")))
    return statements


def perturb_statements(statements, probabilities, rng):
    """Yield perturbed (subject, predicate, IRI or literal) triples."""

    def should_apply(change):
        return rng.random() < probabilities.get(change, 0)

    for subject_index, (subject, (links, values)) in enumerate(statements.items()):
        yield from (
            (subject, relation, to_named_node(tail)) for relation, tail in links if not should_apply("drop")
        )
        values = [value for value in values if not should_apply("drop")]
        if len(values) > 1 and should_apply("merge"):
            values = [(NAMESPACE + "details", f"{values[0][1]}, {values[1][1]}"), *values[2:]]
        for value_index, (attribute, text) in enumerate(values):
            text = change_format(text, rng) if should_apply("format") else text
            if sum(map(str.isalpha, text)) > len(text) / 2:
                text = perturb_words(text, rng) if should_apply("words") else text
                text = add_typos(text, rng) if should_apply("typos") else text
            new_attribute = NAMESPACE + re.sub(r".*[/#]", "", attribute)
            if len(text) > 8 and should_apply("split"):
                split_index = rng.randrange(3, len(text) - 2)
                yield subject, new_attribute + "0", Literal(text[:split_index])
                yield subject, new_attribute + "1", Literal(text[split_index:])
            elif should_apply("nest"):
                value_node = f"{NAMESPACE}n{subject_index:06}{value_index:04}"
                yield subject, new_attribute + "Node", to_named_node(value_node)
                yield value_node, TYPE, to_named_node(NAMESPACE + "Value")
                yield value_node, NAMESPACE + "content", Literal(text)
            else:
                yield subject, attribute, Literal(text)


def to_named_node(iri):
    return NamedNode(re.sub(r"""[^\w:/#.,()'!$&*+;=@~-]|#(?=.*#)""", "_", iri))


def write_target(path, graph, probabilities, seed):
    """Write the altered graph, whose instances have opaque IRIs. Returns each entity's new IRI."""
    iris = [
        f"{NAMESPACE}e/{sha1(iri.encode()).hexdigest()[:16]}" if kind == Kind.INSTANCE else iri
        for iri, kind in zip(graph.iris, graph.kinds, strict=True)
    ]
    rows = perturb_statements(group_statements(graph, iris), probabilities, random.Random(seed))
    path.write_text(
        "".join(f"{to_named_node(s)} {to_named_node(p)} {o} .\n" for s, p, o in rows), encoding="utf-8"
    )
    return dict(zip(graph.iris, iris, strict=True))


def iter_cases(field_directory):
    """Yield (name, source graph, target graph, reference pairs) per case."""
    directories = [
        (DATA_DIRECTORY / "instances" / name, "rdf")
        for name in ("restaurants", "spimbench-small", "doremus-9ht")
    ]
    directories += [
        (field_directory / name, "nt") for name in ("abt-buy", "dblp-acm", "imdb-tmdb") if field_directory
    ]
    for directory, suffix in directories:
        graphs = [load_graph(directory / f"{side}.{suffix}") for side in ("source", "target")]
        yield (
            directory.name,
            *graphs,
            [(c.source, c.target) for c in read_alignment(directory / "reference.rdf")],
        )
    graph = load_dataset(DATA_DIRECTORY / "entity-alignment" / "d-w-15k-v1.zip").source
    # A fifth of DBpedia's graph against a copy of itself, as the IIMB benchmarks were made.
    keep_mask = graph.kinds != Kind.INSTANCE
    keep_mask[graph.edges[:: len(graph.edges) // 2000, ::2]] = True
    graph = replace(
        graph,
        edges=graph.edges[keep_mask[graph.edges[:, ::2]].all(1)],
        attributes=graph.attributes[keep_mask[graph.attributes[:, 0]]],
        names=graph.names[keep_mask[graph.names[:, 0]]],
        matchable=graph.matchable & keep_mask,
    )
    pairs = [(graph.iris[index],) * 2 for index in (keep_mask & (graph.kinds == Kind.INSTANCE)).nonzero()[0]]
    yield "dbpedia", graph, graph, pairs


def iter_tasks(directory, field_directory, seed):
    for name, source, target, pairs in iter_cases(field_directory):
        for kind, probabilities in ALTERATIONS.items():
            path = directory / f"{name}-{kind}.nt"
            iris = write_target(path, target, probabilities, seed)
            cells = [
                Correspondence(source_iri, iris[target_iri])
                for source_iri, target_iri in pairs
                if target_iri in iris
            ]
            yield name, kind, source, load_graph(path), Alignment(cells)


def main(directory, field_directory, seed):
    directory.mkdir(parents=True, exist_ok=True)
    scores = {}
    for name, _, source, target, reference in iter_tasks(directory, field_directory, seed):
        scores.setdefault(name, []).append(evaluate(melt_plugin.match(source, target), reference, True).f1)
    scores["mean"] = [sum(column) / len(column) for column in zip(*scores.values(), strict=True)]
    print("| Set |", " | ".join(ALTERATIONS), "|\n|---|---|---|---|")
    for name, row in scores.items():
        print(f"| {name} |", " | ".join(f"{f1:.3f}" for f1 in row), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--field", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    main(arguments.directory, arguments.field, arguments.seed)
