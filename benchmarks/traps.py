"""Generates hard negatives (traps) and hard positives (disguises) from any ontology, and scores them.

    python benchmarks/traps.py ONTOLOGY... [--kind names homonyms inverses] [--size 3000] [--seed 0] [--show]

A sample of the classes is matched with a copy under other IRIs. --show lists the failures.

names     A negative's counterpart is replaced by an unmatched sibling or parent, or by a copy whose name has
          a different meaning. A positive's counterpart has a paraphrased name.
homonyms  A negative's counterpart is replaced by a class of an unrelated branch that takes its label. A
          positive's counterpart is moved to its grandparent. Each graph keeps half of the definitions.
inverses  The ontology's own properties, and others named after its classes, are paired with their inverses
          as negatives, and with another wording of the same direction as positives.
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product

import rdflib
from rdflib import OWL, RDF, RDFS, SKOS

import melt_plugin
from melt_plugin.alignment.entity_metadata import get_entity_metadata
from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.graph import Kind
from melt_plugin.graph.vocabulary import DEFINITION, INVERSE
from melt_plugin.preprocess.normalization.tokenization import normalize_name

NAMESPACES = ("http://source.example/", "http://target.example/")
#: The fraction of classes that become negatives, and the fraction that become positives.
PERTURBED_FRACTION = 0.15
CONTRASTS = "left right, upper lower, anterior posterior, inner outer, increased decreased, acute chronic"
CONTRASTS += ", major minor, primary secondary, positive negative, male female, early late, first last"
OPPOSITE = {
    word: other for pair in CONTRASTS.split(", ") for word, other in (pair.split(), pair.split()[::-1])
}
ADDED_NOUNS = ("vaccine", "test", "manager", "register", "museum", "model", "repair", "history", "supplier")
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
BRITISH = {"tumor": "tumour", "hemo": "haemo", "emia": "aemia", "ization": "isation", "fiber": "fibre"}
BRITISH |= {"color": "colour", "center": "centre", "edema": "oedema", "sulf": "sulph"}


def replace_first(pattern, replacement, name):
    return re.sub(pattern, replacement, name, count=1)


NEGATIVE_TRANSFORMS = {
    "another number": lambda name, rng: replace_first(r"\d+", lambda match: str(int(match[0]) + 1), name),
    "an added number": lambda name, rng: f"{name} type {rng.randint(2, 9)}",
    "a negation": lambda name, rng: (
        replace_first(r"\bwith\b", "without", name) if " with " in name else f"non-{name}"
    ),
    "an exclusion": lambda name, rng: f"{name} (excluding {rng.choice(ADDED_NOUNS)})",
    "an opposite": lambda name, rng: replace_first(
        rf"\b({'|'.join(OPPOSITE)})\b", lambda match: OPPOSITE[match[0]], name
    ),
    "exchanged roles": lambda name, rng: replace_first(
        r"(\w{3,}) (to|of|from) (?!the )(\w{3,})", r"\3 \2 \1", name
    ),
    "another head noun": lambda name, rng: name if " of " in name else f"{name} {rng.choice(ADDED_NOUNS)}",
}
POSITIVE_TRANSFORMS = {
    "case": lambda name, rng: rng.choice([name.title(), name.upper()]),
    "separators": lambda name, rng: (
        name.replace(" ", "_") if rng.random() < 0.5 else replace_first(r"(?<=\w)-(?=\w)", " ", name)
    ),
    "a plural": lambda name, rng: replace_first(r"(?<=[a-z]{3}[^\Wsxyhiuz\dA-Z])$", "s", name),
    "X of Y": lambda name, rng: replace_first(
        r"^([a-z ]+?) of (?:the )?([a-z]+(?: [a-z]+)?)$", r"\2 \1", name
    ),
    "an inversion": lambda name, rng: replace_first(r"^([A-Za-z]{3,}) ([a-z ]+)$", r"\2, \1", name),
    "a numeral": lambda name, rng: replace_first(
        r"(?<=[a-z] )[1-9]$", lambda match: ROMAN[int(match[0]) - 1], name
    ),
    "a spelling": lambda name, rng: replace_first("|".join(BRITISH), lambda match: BRITISH[match[0]], name),
    "a typo": lambda name, rng: replace_first(r"\b([a-z]{3})([a-z])([a-z])([a-z]{4,})", r"\1\3\2\4", name),
    "an acronym": lambda name, rng: replace_first(
        r"^[a-z]+( [a-z]+){2,}$", lambda match: f"{name} ({get_initials(name)})", name
    ),
}
#: Patterns and replacements that turn a property's label into its inverse's.
INVERSION_RULES = (
    (r"^has (?:an? )?((?!.* (?:of|in|by|to|for|with)\b).+)$", r"is \1 of"),
    (r"^(?:is )?(?!.*(?:ed|s|ble) of)(.+) of$", r"has \1"),
    (r"^(?:is )?(\w+[^i])ed by$", r"\1es"),
    (r"^(\w{3,}[^s])es$", r"is \1ed by"),
)
#: The labels of a source and a target property, around a class's label.
PROPERTY_TEMPLATES = {
    "has and of": ("has {}", "is {} of"),
    "a noun and of": ("{} of", "{}"),
    "active and passive": ("controls {}", "{} controlled by"),
    "exchanged ends": ("{} link", "{} link"),
    "the same with has": ("has {}", "{}"),
    "the same with is": ("is {} of", "{} of"),
}


def get_initials(name):
    return "".join(word[0] for word in name.split()).upper()


@dataclass
class Case:
    #: For each side, the label of each entity. Both share the hierarchy.
    labels: tuple[dict[int, str], dict[int, str]]
    parents: dict[int, list[int]]
    #: The kind of each pair that must not match, and of each that must.
    negatives: dict[tuple[int, int], str]
    positives: dict[tuple[int, int], str]
    #: Further (side, entity, predicate, object) statements. An integer object is an entity.
    statements: list = field(default_factory=list)
    #: The entities that are object properties, and those that the target moves to their grandparents.
    properties: set[int] = field(default_factory=set)
    moved: set[int] = field(default_factory=set)

    def build_graph(self, side):
        def make_node(entity):
            return rdflib.URIRef(f"{NAMESPACES[side]}e{entity}")

        graph, labels = rdflib.Graph(), self.labels[side]
        for entity, label in labels.items():
            node, parents = make_node(entity), self.parents[entity]
            graph.add((node, RDF.type, OWL.ObjectProperty if entity in self.properties else OWL.Class))
            graph.add((node, RDFS.label, rdflib.Literal(label, "en")))
            if side and entity in self.moved:
                parents = [grandparent for parent in parents for grandparent in self.parents[parent]]
            for parent in filter(labels.__contains__, parents):
                graph.add((node, RDFS.subClassOf, make_node(parent)))
        for statement_side, entity, predicate, value in self.statements:
            if statement_side == side and entity in labels:
                value_node = make_node(value) if isinstance(value, int) else rdflib.Literal(value, "en")
                graph.add((make_node(entity), predicate, value_node))
        return graph


def sample_classes(graph, size, rng):
    """Return the labels of about `size` classes, including their ancestors, and every class's parents."""
    metadata = get_entity_metadata(graph, set(graph.iris))
    labels = {
        graph.find(iri): normalize_name(label or "")
        for iri, (label, kind) in metadata.items()
        if kind in ("class", "concept")
    }
    label_counts = Counter(label.casefold() for label in labels.values())
    labels = {
        key: label
        for key, label in labels.items()
        if label and graph.matchable[key] and label_counts[label.casefold()] == 1
    }
    parents = defaultdict(list)
    for child, _, parent in graph.edges[graph.edges[:, 1] == graph.find(PARENT)].tolist():
        parents[child] += [parent] * (parent in labels)
    sampled, stack = {}, rng.sample(sorted(labels), len(labels))
    while stack and len(sampled) < size:
        if (entity := stack.pop()) not in sampled:
            sampled[entity] = labels[entity]
            stack += parents[entity]
    return sampled, parents


def make_name_case(graph, size, seed):
    rng = random.Random(seed)
    labels, parents = sample_classes(graph, size, rng)
    children = defaultdict(list)
    for entity in labels:
        for parent in parents[entity]:
            children[parent].append(entity)
    case, unused = Case((dict(labels), dict(labels)), parents, {}, {}), set(labels)
    existing_labels = {label.casefold() for label in labels.values()}
    for entity in rng.sample(sorted(labels), round(2 * PERTURBED_FRACTION * len(labels))):
        if entity not in unused:
            continue
        unused.remove(entity)
        name, is_negative = labels[entity], rng.random() < 0.5
        relatives = {
            "a parent": parents[entity],
            "a sibling": [other for parent_id in parents[entity] for other in children[parent_id]],
        }
        kind = rng.choice([*relatives, None, None]) if is_negative else None
        if kind and (others := sorted(unused.intersection(relatives[kind]))):
            unused.remove(other := rng.choice(others))
            del case.labels[1][entity], case.labels[0][other]
            case.negatives[entity, other] = kind
            continue
        changed = {
            kind: transform(name, rng)
            for kind, transform in (NEGATIVE_TRANSFORMS if is_negative else POSITIVE_TRANSFORMS).items()
        }
        kinds = [
            kind
            for kind, new_name in changed.items()
            if new_name != name and (new_name.casefold() not in existing_labels or kind == "case")
        ]
        if kinds:
            case.labels[1][entity] = changed[kind := rng.choice(kinds)]
            (case.negatives if is_negative else case.positives)[entity, entity] = kind
    return case


def make_homonym_case(graph, size, seed):
    rng = random.Random(seed)
    labels, parents = sample_classes(graph, size, rng)
    case = Case((dict(labels), dict(labels)), parents, {}, {})
    definitions = graph.attributes[graph.attributes[:, 1] == graph.find(DEFINITION)].tolist()
    case.statements = [
        (side, entity, SKOS.definition, graph.texts[text])
        for entity, _, text in definitions
        for side in (0, 1)
        if rng.random() < 0.5
    ]
    ancestors = {entity: find_ancestors(entity, parents) for entity in labels}
    branch_sizes = Counter(ancestor for entity in labels for ancestor in ancestors[entity])
    branches = {
        entity: {ancestor for ancestor in ancestors[entity] if branch_sizes[ancestor] < len(labels) / 3}
        for entity in labels
    }
    leaves = [entity for entity in sorted(labels) if branches[entity] and entity not in branch_sizes]
    leaves = rng.sample(leaves, min(len(leaves), round(PERTURBED_FRACTION * len(labels))))
    for entity, other, moved in zip(leaves[0::3], leaves[1::3], leaves[2::3], strict=False):
        if branches[entity].isdisjoint(branches[other]):
            del case.labels[1][entity], case.labels[0][other]
            case.labels[1][other] = labels[entity]
            case.negatives[entity, other] = "a homonym"
        case.moved.add(moved)
        case.positives[moved, moved] = "another parent"
    return case


def find_ancestors(entity, parents):
    ancestors, stack = set(), list(parents[entity])
    while stack:
        if (ancestor := stack.pop()) not in ancestors:
            ancestors.add(ancestor)
            stack += parents[ancestor]
    return ancestors


def list_own_inverses(graph):
    """Return (label, inverse label) for the object properties of `graph` that have a declared inverse, or a
    label that can be inverted.
    """
    iris = {iri for iri, kind in zip(graph.iris, graph.kinds, strict=True) if kind == Kind.OBJECT_PROPERTY}
    metadata = get_entity_metadata(graph, iris)
    labels = {
        graph.find(iri): normalize_name(label).lower()
        for iri, (label, _) in sorted(metadata.items())
        if label
    }
    declared = {
        head: tail for head, _, tail in graph.edges[graph.edges[:, 1] == graph.find(INVERSE)].tolist()
    }
    pairs = []
    for entity, label in labels.items():
        inverses = [
            labels.get(declared.get(entity), label),
            *(re.sub(*rule, label) for rule in INVERSION_RULES),
        ]
        pairs += [(label, inverse) for inverse in inverses if inverse != label][:1]
    return pairs


def make_inverse_case(graph, size, seed):
    rng = random.Random(seed)
    labels, parents = sample_classes(graph, size, rng)
    case, classes = Case((dict(labels), dict(labels)), parents, {}, {}), sorted(labels)
    property_count = max(20, round(PERTURBED_FRACTION * len(labels)))
    own_pairs = list_own_inverses(graph)
    rows = [
        (*pair, "an own inverse") for pair in rng.sample(own_pairs, min(len(own_pairs), property_count // 2))
    ]
    nouns = sorted({label.lower() for label in labels.values() if label.count(" ") < 2})
    for noun in rng.sample(nouns, min(len(nouns), property_count - len(rows))):
        kind = rng.choice(sorted(PROPERTY_TEMPLATES))
        rows.append((*(template.format(noun) for template in PROPERTY_TEMPLATES[kind]), kind))
    used_labels = set()
    for entity, (*property_labels, kind) in enumerate(rows, len(graph)):
        if not used_labels.isdisjoint(property_labels):
            continue
        used_labels.update(property_labels)
        case.properties.add(entity)
        case.labels[0][entity], case.labels[1][entity] = property_labels
        is_inverse = not kind.startswith("the same")
        (case.negatives if is_inverse else case.positives)[entity, entity] = kind
        # A signature is absent, has one class at both ends, or shows the direction.
        ends = rng.sample(classes, 2)
        ends = ends if kind == "exchanged ends" else rng.choice([[], ends[:1] * 2, ends])
        for side, side_ends in enumerate([ends, ends[::-1] if is_inverse else ends]):
            case.statements += [
                (side, entity, *end) for end in zip((RDFS.domain, RDFS.range), side_ends, strict=False)
            ]
    return case


CASE_BUILDERS = {"names": make_name_case, "homonyms": make_homonym_case, "inverses": make_inverse_case}


def match_case(case, **settings):
    """Return the confidence of each negative and positive pair of `case`."""
    alignment = melt_plugin.match(case.build_graph(0), case.build_graph(1), threshold=0.01, **settings)
    confidences = {
        tuple(int(iri.rpartition("/e")[2]) for iri in (cell.source, cell.target)): cell.confidence
        for cell in alignment
    }
    return {pair: confidences.get(pair, 0) for pair in case.negatives | case.positives}


def compute_metrics(case, confidence):
    """Return the fraction of negatives rejected, the fraction of positives matched, and the Brier score."""
    rejection_rate = sum(confidence[pair] < 0.5 for pair in case.negatives) / len(case.negatives)
    match_rate = sum(confidence[pair] >= 0.5 for pair in case.positives) / len(case.positives)
    errors = [(value - (pair in case.positives)) ** 2 for pair, value in confidence.items()]
    return rejection_rate, match_rate, sum(errors) / len(errors)


def main(ontologies, kind, size, seed, show):
    print("| Ontology | Traps | Kept apart | Disguises | Matched | Brier score |\n|---|---|---|---|---|---|")
    for path, case_kind in product(ontologies, kind):
        case = CASE_BUILDERS[case_kind](melt_plugin.load_graph(path), size, seed)
        if not (case.negatives and case.positives):
            print(f"{path} has too few classes or branches for {case_kind}", file=sys.stderr)
            continue
        confidence = match_case(case)
        rejection_rate, match_rate, brier = compute_metrics(case, confidence)
        cells = (
            f"{path}, {case_kind}",
            len(case.negatives),
            f"{rejection_rate:.3f}",
            len(case.positives),
            f"{match_rate:.3f}",
            f"{brier:.3f}",
        )
        print("|", " | ".join(map(str, cells)), "|")
        for pair, change in (case.negatives | case.positives).items() if show else ():
            if (confidence[pair] >= 0.5) == (pair in case.negatives):
                source_label, target_label = case.labels[0][pair[0]], case.labels[1][pair[1]]
                print(f"  {change}: {source_label} / {target_label}: {confidence[pair]:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ontologies", nargs="+")
    parser.add_argument("--kind", nargs="+", choices=CASE_BUILDERS, default=list(CASE_BUILDERS))
    parser.add_argument("--size", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    main(**vars(parser.parse_args()))
