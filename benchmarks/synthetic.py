"""Generates a seeded pair of synthetic knowledge graphs with a reference, in MELT's test case layout.

    python benchmarks/synthetic.py DIRECTORY 100000 [--xml] [--abstract-words 150]

Both graphs are noisy samples of one latent graph. Words, types, relations and degrees follow Zipf's law, so
there are hubs and common words, and one entity in 200 has one of a few shared placeholder labels.
"""

import argparse
from pathlib import Path

import numpy as np

from melt_plugin import Alignment, Correspondence

#: The fraction of a graph's entities that are also in the other graph.
OVERLAP = 0.8
#: The probability that a side keeps a statement of the latent graph.
KEEP_PROBABILITY = 0.85
EDGES_PER_ENTITY = 7.4
#: The IRI prefix of the source's classes and properties, which the reference omits.
SCHEMA = "http://example.org/a/schema"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_ONSETS = "b br c ch d f g gr h j k l m n p r s sh st t tr v w z"
_RHYMES = "a e i o u an en in on ar er or al el is us ia ay ock ing ett am"


def sample_zipf(rng, count, size, exponent=1.0):
    weights = np.arange(1, count + 1) ** -exponent
    return rng.choice(count, size, p=weights / weights.sum())


class LatentGraph:
    """The graph from which both sides are sampled."""

    def __init__(self, size, seed=0):
        rng = np.random.default_rng(seed)
        self.size, self.seed = size, seed
        self.entity_count = count = round(size * (2 - OVERLAP))
        syllables = np.array([onset + rhyme for onset in _ONSETS.split() for rhyme in _RHYMES.split()])
        # Heaps' law: a vocabulary grows more slowly than its text.
        sampled_syllables = syllables[
            rng.integers(len(syllables), size=(round(30 * count**0.68), 3))
        ].tolist()
        self.words = list(
            dict.fromkeys("".join(word[: 2 + index % 2]) for index, word in enumerate(sampled_syllables))
        )
        lengths = rng.choice([1, 2, 3, 4, 5], count, p=[0.05, 0.45, 0.3, 0.15, 0.05]).tolist()
        word_indices = sample_zipf(rng, len(self.words), (count, 5), 0.85).tolist()
        self.names = [
            [self.words[word] for word in row[:n]] for row, n in zip(word_indices, lengths, strict=True)
        ]
        for entity in range(0, count, 200):
            self.names[entity] = ["untitled", self.words[entity % 3]]
        self.types = sample_zipf(rng, 100, count)
        edge_count = round(EDGES_PER_ENTITY * count * (2 - OVERLAP))
        tails = rng.permutation(count)[sample_zipf(rng, count, edge_count, 0.8)]
        self.edges = np.stack(
            [np.sort(rng.integers(count, size=edge_count)), sample_zipf(rng, 60, edge_count), tails], 1
        )
        self.days = np.datetime64("1900-01-01") + rng.integers(45_000, size=count).astype("timedelta64[D]")
        self.amounts = rng.lognormal(6, 2, count).round()
        self.ids = [rng.permutation(count) for _ in range(2)]

    def get_entities(self, side):
        return range(self.entity_count - self.size, self.entity_count) if side else range(self.size)

    def get_iri(self, side, entity):
        return f"http://example.org/{'ab'[side]}/e{self.ids[side][entity]}"

    def generate_label(self, side, entity, random_values):
        """Return the label of `entity`.

        In nearly half of the target's labels a word is dropped, added or misspelled.
        """
        words, (noise_type, position) = list(self.names[entity]), random_values
        index = int(position * len(words))
        if side and noise_type < 0.15 and len(words) > 2:
            del words[index]
        elif side and 0.15 <= noise_type < 0.3:
            words.append(self.words[int(position**3 * 500)])
        elif side and 0.3 <= noise_type < 0.5:
            char_index = int(position * 997) % len(words[index])
            words[index] = (
                words[index][:char_index] + "aeiou"[char_index % 5] + words[index][char_index + 1 :]
            )
        return " ".join(words).title()

    def generate_descriptions(self, side, abstract_words):
        """Yield (IRI, links, values) for each entity of `side`."""
        rng = np.random.default_rng([self.seed, side])
        members, schema = self.get_entities(side), f"http://example.org/{'ab'[side]}/schema#"
        has_member_tail = (self.edges[:, 2] >= members.start) & (self.edges[:, 2] < members.stop)
        edges = self.edges[has_member_tail & (rng.random(len(self.edges)) < KEEP_PROBABILITY)]
        starts = np.searchsorted(edges[:, 0], np.arange(self.entity_count + 1)).tolist()
        text = [self.words[word] for word in sample_zipf(rng, len(self.words), 1_000_000).tolist()]
        for entity in members:
            random_values = rng.random(5).tolist()
            links = [(RDF + "type", schema + self.words[self.types[entity] + 100].title())]
            links += [
                (schema + self.words[relation + 200], self.get_iri(side, tail))
                for _, relation, tail in edges[starts[entity] : starts[entity + 1]].tolist()
            ]
            values = [(RDFS + "label", self.generate_label(side, entity, random_values[:2]))]
            if random_values[2] < KEEP_PROBABILITY:
                values.append((schema + ("founded", "inception")[side], str(self.days[entity])))
            if random_values[3] < KEEP_PROBABILITY:
                values.append((schema + ("size", "extent")[side], f"{self.amounts[entity]:.{side}f}"))
            if abstract_words:
                start = int(random_values[4] * (len(text) - abstract_words))
                abstract = " ".join(self.names[entity] + text[start : start + abstract_words])
                values.append((schema + "abstract", abstract))
            yield self.get_iri(side, entity), links, values

    def build_reference(self):
        shared = range(self.get_entities(1).start, self.size)
        return Alignment(
            [Correspondence(self.get_iri(0, entity), self.get_iri(1, entity)) for entity in shared]
        )


def serialize_n_triples(descriptions):
    for iri, links, values in descriptions:
        yield from (f"<{iri}> <{predicate}> <{other}> .\n" for predicate, other in links)
        yield from (f'<{iri}> <{predicate}> "{value}" .\n' for predicate, value in values)


def serialize_rdf_xml(descriptions, side):
    prefixes = {RDF: "rdf", RDFS: "rdfs", f"http://example.org/{'ab'[side]}/schema#": "s"}

    def format_tag(predicate):
        namespace, _, name = predicate.partition("#")
        return f"{prefixes[namespace + '#']}:{name}"

    yield "<rdf:RDF" + "".join(f' xmlns:{prefix}="{iri}"' for iri, prefix in prefixes.items()) + ">\n"
    for iri, links, values in descriptions:
        yield f'<rdf:Description rdf:about="{iri}">\n'
        yield from (f'  <{format_tag(predicate)} rdf:resource="{other}"/>\n' for predicate, other in links)
        yield from (
            f"  <{format_tag(predicate)}>{value}</{format_tag(predicate)}>\n" for predicate, value in values
        )
        yield "</rdf:Description>\n"
    yield "</rdf:RDF>\n"


def write_case(directory, size, *, xml=False, abstract_words=0):
    """Write the test case to `directory`, unless it already exists there."""
    directory = Path(directory)
    if not (directory / "reference.rdf").exists():
        directory.mkdir(parents=True, exist_ok=True)
        latent_graph = LatentGraph(size)
        for side, name in enumerate(("source.rdf", "target.rdf")):
            descriptions = latent_graph.generate_descriptions(side, abstract_words)
            with (directory / name).open("w", encoding="utf-8") as file:
                file.writelines(
                    serialize_rdf_xml(descriptions, side) if xml else serialize_n_triples(descriptions)
                )
        latent_graph.build_reference().save(directory / "reference.rdf")
    return directory


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("size", type=int, help="entities a side")
    parser.add_argument("--xml", action="store_true", help="write RDF/XML, not N-Triples")
    parser.add_argument("--abstract-words", type=int, default=0, help="give each entity an abstract")
    arguments = parser.parse_args()
    write_case(arguments.folder, arguments.size, xml=arguments.xml, abstract_words=arguments.abstract_words)
