"""Minimum-cost hitting set: the pairs to remove so that every conflict loses at least one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from heapq import heapify, heappop, heappush

Conflict = frozenset[int]
#: The budget of the exact search per connected component, in conflicts visited.
_SEARCH_BUDGET = 5000


def find_hitting_set(conflicts: Collection[Conflict], costs: Mapping[int, float]) -> set[int]:
    """Return a minimal, low-cost set of pairs that intersects all `conflicts`.

    Ties select the higher index.
    """
    conflicts_by_pair = defaultdict(list)
    for conflict in conflicts:
        for pair in conflict:
            conflicts_by_pair[pair].append(conflict)
    hitting_set = set()
    for pairs in _find_components(conflicts_by_pair):
        component = sorted(
            {conflict for pair in pairs for conflict in conflicts_by_pair[pair]}, key=_get_conflict_sort_key
        )
        selected = _branch_and_bound(_solve_greedily(pairs, conflicts_by_pair, costs), component, costs)
        for pair in sorted(selected, key=lambda pair: (-costs[pair], pair)):
            if all(len(conflict & selected) > 1 for conflict in conflicts_by_pair[pair]):
                selected.remove(pair)
        hitting_set |= selected
    return hitting_set


def _get_conflict_sort_key(conflict: Conflict) -> tuple[int, list[int]]:
    return len(conflict), sorted(conflict)


def _find_components(conflicts_by_pair: Mapping[int, list[Conflict]]) -> Iterator[list[int]]:
    """Yield the connected components of pairs, where pairs are adjacent if they share a conflict."""
    visited_pairs: set[int] = set()
    visited_conflicts: set[Conflict] = set()
    for start in conflicts_by_pair:
        if start not in visited_pairs:
            visited_pairs.add(start)
            pairs = [start]
            for pair in pairs:
                for conflict in set(conflicts_by_pair[pair]) - visited_conflicts:
                    visited_conflicts.add(conflict)
                    pairs += conflict - visited_pairs
                    visited_pairs |= conflict
            yield pairs


def _solve_greedily(
    pairs: list[int], conflicts_by_pair: Mapping[int, list[Conflict]], costs: Mapping[int, float]
) -> set[int]:
    """Repeatedly select the pair with the lowest cost per unresolved conflict, until all are resolved."""
    selected: set[int] = set()
    unresolved_counts = {pair: len(conflicts_by_pair[pair]) for pair in pairs}
    resolved: set[Conflict] = set()
    queue = [(costs[pair] / count, -pair, count) for pair, count in unresolved_counts.items()]
    heapify(queue)
    while queue:
        _, negated, count = heappop(queue)
        pair = -negated
        if count == unresolved_counts[pair]:
            selected.add(pair)
            for conflict in set(conflicts_by_pair[pair]) - resolved:
                resolved.add(conflict)
                for other in conflict:
                    unresolved_counts[other] -= 1
        elif unresolved_counts[pair]:
            heappush(queue, (costs[pair] / unresolved_counts[pair], negated, unresolved_counts[pair]))
    return selected


def _branch_and_bound(best: set[int], component: list[Conflict], costs: Mapping[int, float]) -> set[int]:
    """Improve the hitting set `best` by branch and bound, within `_SEARCH_BUDGET`."""

    def compute_cost(hitting_set: set[int]) -> tuple[float, list[int]]:
        return sum(sorted(costs[pair] for pair in hitting_set)), sorted(-pair for pair in hitting_set)

    best_cost, budget = compute_cost(best), _SEARCH_BUDGET
    stack: list[tuple[set[int], set[int], list[Conflict]]] = [(set(), set(), component)]
    while stack and budget > 0:
        hitting_set, excluded, unresolved = stack.pop()
        budget -= len(unresolved) + len(hitting_set)
        if compute_cost(hitting_set) >= best_cost:
            continue
        unresolved = [conflict for conflict in unresolved if hitting_set.isdisjoint(conflict)]
        if not unresolved:
            best, best_cost = hitting_set, compute_cost(hitting_set)
        elif choices := unresolved[0] - excluded:
            pair = min(choices, key=lambda pair: (costs[pair], -pair))
            stack += [
                (hitting_set, excluded | {pair}, unresolved),
                (hitting_set | {pair}, excluded, unresolved),
            ]
    return best
