"""A bounded tableau search for a member of a class.

If the budget runs out, the class counts as satisfiable.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional

from melt_plugin.matching.repair.hierarchy import TermLabels
from melt_plugin.matching.repair.rules import (
    AtLeastRule,
    AtMostRule,
    IntersectionRule,
    Rule,
    Rules,
    UnionRule,
    UniversalRule,
    iterate_bits,
)

#: The maximum length of a role path from the root individual.
MAX_DEPTH = 2
#: The maximum number of individuals and union branches that are expanded per class.
MAX_EXPANSIONS = 200

#: The inclusions that a contradiction depends on, each as a term and a bit that the term inherits.
Proof = set[tuple[int, int]]
Fact = tuple["Individual", int]


class Individual(NamedTuple):
    """An individual's state: its `label` bits, the last `term` added, the `reasons` for it, and the
    `previous` state.
    """

    label: int
    term: int
    reasons: tuple[Fact, ...] = ()
    previous: Optional["Individual"] = None


class Tableau:
    def __init__(self, rules: Rules, labels: TermLabels) -> None:
        self._rules = rules
        self._labels = labels
        self._checked_depths: dict[int, int] = {}
        self._rule_cache: dict[int, list[Rule]] = {}
        self._budget = 0

    def refute_term(self, term: int) -> Proof | None:
        """Return a proof that `term` is unsatisfiable, or None if none is found."""
        if (
            self._labels[term] in self._checked_depths
            and self._checked_depths[self._labels[term]] == MAX_DEPTH
        ):
            return None
        self._budget = MAX_EXPANSIONS
        return self._refute_individual(self._create_individual(term), MAX_DEPTH)

    def _refute_individual(self, start: Individual, depth: int) -> Proof | None:
        if self._checked_depths.get(start.label, -1) >= depth:
            return None
        self._budget -= 1
        individual, previous = start, None
        while individual is not previous:
            if conflicting_bits := self._rules.find_contradiction(individual.label):
                return _build_proof([(individual, conflicting_bits)])
            previous = individual
            rules = self._get_triggered_rules(individual)
            successors = list(self._generate_successors(individual, rules))
            individual = self._apply_rules(individual, rules, successors)
        proof = None
        if self._budget > 0:
            proof = self._find_cardinality_conflict(individual, rules) or self._expand_branches(
                individual, rules, successors, depth
            )
        if proof is None:
            self._checked_depths[start.label] = depth
        return proof

    def _apply_rules(
        self, individual: Individual, rules: list[Rule], successors: list[tuple[AtLeastRule, Individual]]
    ) -> Individual:
        """Return `individual` with the terms that intersection rules and its `successors` imply."""
        for rule in rules:
            if type(rule) is IntersectionRule and individual.label & rule.bits == rule.bits:
                individual = self._add_term(individual, rule.term, ((individual, rule.bits),))
        for at_least, successor in successors:
            for term, reasons in self._infer_fillers(
                successor, self._get_triggered_rules(successor), at_least.inverse
            ):
                individual = self._add_term(individual, term, (*reasons, (individual, at_least.bit)))
        return individual

    def _generate_successors(
        self, individual: Individual, rules: list[Rule]
    ) -> Iterator[tuple[AtLeastRule, Individual]]:
        """Yield each at-least rule in `rules` with the successor that it requires of `individual`."""
        bounds = [rule for rule in rules if type(rule) is UniversalRule or type(rule) is AtMostRule]
        for candidate_rule in rules:
            if type(candidate_rule) is AtLeastRule:
                existence_reasons = ((individual, candidate_rule.bit),)
                successor = Individual(0, -1)
                for term in candidate_rule.fillers:
                    successor = self._add_term(successor, term, existence_reasons)
                if bounds:
                    for term, reasons in self._infer_fillers(individual, rules, candidate_rule.role):
                        successor = self._add_term(successor, term, reasons + existence_reasons)
                yield candidate_rule, successor

    def _infer_fillers(
        self, individual: Individual, rules: list[Rule], role: int
    ) -> Iterator[tuple[int, tuple[Fact, ...]]]:
        """Yield each term that contains all `role` successors of `individual`, with its reasons."""
        roles = self._labels[role]
        for rule in rules:
            if type(rule) is UniversalRule and roles & rule.role_bit:
                yield rule.filler, self._get_premises(individual, rule, role)
            elif type(rule) is AtMostRule and roles & rule.role_bit and rule.max_count == 1:
                for at_least, reasons in self._find_bounded_rules(individual, rules, rule):
                    for term in at_least.fillers:
                        yield term, reasons + self._get_premises(individual, rule, role)

    def _find_cardinality_conflict(self, individual: Individual, rules: list[Rule]) -> Proof | None:
        for at_most in rules:
            if type(at_most) is AtMostRule:
                for at_least, reasons in self._find_bounded_rules(individual, rules, at_most):
                    if at_least.min_count > at_most.max_count:
                        return _build_proof(reasons)
        return None

    def _find_bounded_rules(
        self, individual: Individual, rules: list[Rule], at_most: AtMostRule
    ) -> Iterator[tuple[AtLeastRule, tuple[Fact, ...]]]:
        """Yield the at-least rules whose successors count towards `at_most`, with their reasons."""
        for at_least in rules:
            if type(at_least) is AtLeastRule and self._labels[at_least.role] & at_most.role_bit:
                yield (
                    at_least,
                    ((individual, at_least.bit), *self._get_premises(individual, at_most, at_least.role)),
                )

    def _expand_branches(
        self,
        individual: Individual,
        rules: list[Rule],
        successors: list[tuple[AtLeastRule, Individual]],
        depth: int,
    ) -> Proof | None:
        """Refute every branch of the first unresolved union or, if there is none, one of `successors`."""
        for rule in rules:
            if type(rule) is UnionRule and all(
                self._labels[term] & ~individual.label for term in rule.members
            ):
                proof = _build_proof([(individual, rule.bit)])
                for term in rule.members:
                    branch_proof = self._refute_individual(self._add_term(individual, term, ()), depth)
                    # A contradiction that does not depend on this branch also holds in the other branches.
                    if branch_proof is None or all(term != proof_term for proof_term, _ in branch_proof):
                        return branch_proof
                    proof |= branch_proof
                return proof
        for _, successor in successors if depth else ():
            if branch_proof := self._refute_individual(successor, depth - 1):
                return branch_proof
        return None

    def _get_premises(
        self, individual: Individual, rule: UniversalRule | AtMostRule, role: int
    ) -> tuple[Fact, ...]:
        return (individual, rule.bit), (self._create_individual(role), rule.role_bit)

    def _get_triggered_rules(self, individual: Individual) -> list[Rule]:
        triggers = individual.label & self._rules.triggers
        if triggers not in self._rule_cache:
            self._rule_cache[triggers] = [
                rule for bit in iterate_bits(triggers) for rule in self._rules.by_bit[bit]
            ]
        return self._rule_cache[triggers]

    def _create_individual(self, term: int) -> Individual:
        return Individual(self._labels[term], term)

    def _add_term(self, individual: Individual, term: int, reasons: tuple[Fact, ...]) -> Individual:
        label = individual.label | self._labels[term]
        return individual if label == individual.label else Individual(label, term, reasons, individual)


def _build_proof(facts: Iterable[Fact]) -> Proof:
    """Trace each bit of `facts` to the term that introduced it, and on through that term's reasons."""
    proof: Proof = set()
    stack, visited = list(facts), set()
    while stack:
        latest, mask = stack.pop()
        for bit in iterate_bits(mask):
            individual = latest
            while individual.previous and individual.previous.label & bit:
                individual = individual.previous
            proof.add((individual.term, bit))
            if id(individual) not in visited:
                visited.add(id(individual))
                stack += individual.reasons
    return proof
