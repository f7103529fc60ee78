"""Rules for the axioms that are not plain inclusions, each keyed by the bit of the term that triggers it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from melt_plugin.graph.axioms import ANY, AxiomType
from melt_plugin.matching.repair.terms import Axioms, Facet, Terms

#: Restrictions, unions and intersections cost time per class and per other expression. Above this count, only
#: the inclusions that they imply are used, which keeps repair linear.
MAX_EXPRESSIONS = 1000


class AtLeastRule(NamedTuple):
    """An individual with `bit` has at least `min_count` values of `role`, each in all of `fillers`."""

    bit: int
    role: int
    inverse: int
    fillers: tuple[int, ...]
    min_count: int


class AtMostRule(NamedTuple):
    """An individual with `bit` has at most `max_count` values of the role with `role_bit`."""

    bit: int
    role_bit: int
    max_count: int


class UniversalRule(NamedTuple):
    """An individual with `bit` has values of the role with `role_bit` only in `filler`."""

    bit: int
    role_bit: int
    filler: int


class UnionRule(NamedTuple):
    """An individual with `bit` is in at least one of `members`."""

    bit: int
    members: list[int]


class IntersectionRule(NamedTuple):
    """An individual with all of `bits` is in `term`."""

    bits: int
    term: int


Rule = AtLeastRule | AtMostRule | UniversalRule | UnionRule | IntersectionRule


def iterate_bits(mask: int) -> Iterator[int]:
    """Yield each set bit of `mask` as a power of two, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


class Rules:
    """Bits are allocated in complementary pairs that no label may contain; disjoint terms get one each."""

    def __init__(self, axioms: Axioms, inclusions: Terms) -> None:
        #: The bits of each term, excluding inherited ones.
        self.declared_bits: dict[int, int] = defaultdict(int)
        self.by_bit: dict[int, list[Rule]] = defaultdict(list)
        #: The union of the bits that trigger a rule.
        self.triggers = 0
        #: The terms that occur in the conclusion or the condition of a rule.
        self.referenced_terms: list[int] = []
        #: Additional inclusions that only these rules use.
        self.inclusions = inclusions[:0]
        self._bit_by_term: dict[int, int] = {}
        self._bit_count = 0
        self._add_disjointness(axioms)
        self._even_bits = (1 << self._bit_count) // 3
        axiom_types = (
            AxiomType.UNION,
            AxiomType.INTERSECTION,
            AxiomType.SOME,
            AxiomType.AT_LEAST,
            AxiomType.AT_MOST,
            AxiomType.ONLY,
        )
        if len(set(axioms.select_rows(*axiom_types)[:, 0].tolist())) <= MAX_EXPRESSIONS:
            self._add_restrictions(axioms)
            self._add_boolean_rules(axioms)
            self._absorb_existentials(axioms, inclusions)

    def find_contradiction(self, label: int) -> int:
        """Return a mask of two complementary bits in `label`, or 0."""
        conflicting_bits = label & label >> 1 & self._even_bits
        return 3 * (conflicting_bits & -conflicting_bits)

    def _add_disjointness(self, axioms: Axioms) -> None:
        for first, second in np.sort(axioms.select_rows(AxiomType.DISJOINT)[:, :2]).tolist():
            complement = self._get_or_allocate_bit(first) << 1
            self.declared_bits[second] |= complement
        for members in _group_operands(axioms, AxiomType.ALL_DISJOINT).values():
            # Any two member indices differ in a binary digit, so log2(n) bit pairs make all n members
            # disjoint.
            for digit in range((len(members) - 1).bit_length()):
                bit = self._allocate_bit()
                for index, member in enumerate(members):
                    self.declared_bits[member] |= bit << (index >> digit & 1)

    def _add_restrictions(self, axioms: Axioms) -> None:
        for term, prop, filler, count in np.unique(
            axioms.select_rows(AxiomType.SOME, AxiomType.AT_LEAST), axis=0
        ).tolist():
            fillers = (prop + Facet.RANGE,) if filler == ANY else (prop + Facet.RANGE, filler)
            at_least = AtLeastRule(
                self._get_or_allocate_bit(term), prop + Facet.ROLE, prop + Facet.INVERSE_ROLE, fillers, count
            )
            self._add_rule(at_least, at_least.role, at_least.inverse, *fillers)
        for term, prop, filler, _ in axioms.select_rows(AxiomType.ONLY).tolist():
            if filler != ANY:
                self._add_rule(
                    UniversalRule(
                        self._get_or_allocate_bit(term), self._get_or_allocate_bit(prop + Facet.ROLE), filler
                    ),
                    filler,
                )
        for term, prop, _, count in axioms.select_rows(AxiomType.AT_MOST).tolist():
            self._add_rule(
                AtMostRule(
                    self._get_or_allocate_bit(term), self._get_or_allocate_bit(prop + Facet.ROLE), count
                )
            )
        for axiom_type, is_inverse in ((AxiomType.FUNCTIONAL, 0), (AxiomType.INVERSE_FUNCTIONAL, 1)):
            for prop in axioms.select_rows(axiom_type)[:MAX_EXPRESSIONS, 0].tolist():
                domain, role = prop + (Facet.DOMAIN ^ is_inverse), prop + (Facet.ROLE ^ is_inverse)
                self._add_rule(
                    AtMostRule(self._get_or_allocate_bit(domain), self._get_or_allocate_bit(role), 1)
                )

    def _add_boolean_rules(self, axioms: Axioms) -> None:
        for term, members in _group_operands(axioms, AxiomType.UNION).items():
            self._add_rule(UnionRule(self._get_or_allocate_bit(term), members), *members)
        for term, members in _group_operands(axioms, AxiomType.INTERSECTION).items():
            self._add_rule(IntersectionRule(sum(map(self._get_or_allocate_bit, members)), term), term)

    def _absorb_existentials(self, axioms: Axioms, inclusions: Terms) -> None:
        """Rewrite "(some p in C) implies D" as a universal restriction on C over the inverse of p."""
        antecedents = inclusions[inclusions[:, 1] % 8 == Facet.CLASS, 0]
        operands = axioms.select_rows(AxiomType.INTERSECTION, AxiomType.DISJOINT, AxiomType.ALL_DISJOINT)[
            :, :2
        ]
        some = axioms.select_rows(AxiomType.SOME)
        some = some[(some[:, 2] != ANY) & np.isin(some[:, 0], np.append(antecedents, operands))]
        self.inclusions = some[:, [2, 0]] + (Facet.CLASS, Facet.ABSORBED)
        for term, prop, _, _ in some.tolist():
            self._add_rule(
                UniversalRule(
                    self._get_or_allocate_bit(term + Facet.ABSORBED),
                    self._get_or_allocate_bit(prop + Facet.INVERSE_ROLE),
                    term,
                ),
                term,
            )

    def _add_rule(self, rule: Rule, *referenced_terms: int) -> None:
        trigger = next(iterate_bits(rule[0]))
        self.by_bit[trigger].append(rule)
        self.triggers |= trigger
        self.referenced_terms += referenced_terms

    def _get_or_allocate_bit(self, term: int) -> int:
        if term not in self._bit_by_term:
            self._bit_by_term[term] = self._allocate_bit()
            self.declared_bits[term] |= self._bit_by_term[term]
        return self._bit_by_term[term]

    def _allocate_bit(self) -> int:
        self._bit_count += 2
        return 1 << self._bit_count - 2


def _group_operands(axioms: Axioms, axiom_type: AxiomType) -> dict[int, list[int]]:
    operands_by_subject = defaultdict(list)
    for subject, operand, _, _ in axioms.select_rows(axiom_type).tolist():
        operands_by_subject[subject].append(operand)
    return operands_by_subject
