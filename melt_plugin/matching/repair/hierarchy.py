"""Computes the bits that each term inherits after some pairs are removed, and the pairs that they pass
through.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Container

from melt_plugin.matching.repair.theory import Theory


class TermLabels(dict[int, int]):
    """A lazy mapping from a term to its label: the union of its own bits and those of its ancestors."""

    def __init__(self, theory: Theory, removed: Container[int]) -> None:
        self._theory = theory
        self._removed = removed

    def __missing__(self, start: int) -> int:
        """Compute labels with an iterative search for strongly connected components: a cycle shares one
        label.
        """
        parents, counterparts, declared_bits = (
            self._theory.parents,
            self._theory.counterparts,
            self._theory.rules.declared_bits,
        )
        removed = self._removed
        component_stack: list[int] = []
        stack_indices: dict[int, int] = {}
        call_stack = []
        term, label, low_link, successors = -1, 0, 0, iter([start])
        while True:
            for successor in successors:
                if successor in self:
                    label |= self[successor]
                elif successor in stack_indices:
                    low_link = min(low_link, stack_indices[successor])
                else:
                    call_stack.append((term, label, low_link, successors))
                    term, label, low_link = successor, declared_bits.get(successor, 0), len(component_stack)
                    stack_indices[term] = low_link
                    component_stack.append(term)
                    direct_parents = parents.get(term, [])
                    if term in counterparts:
                        direct_parents = direct_parents + [
                            counterpart for counterpart, pair in counterparts[term] if pair not in removed
                        ]
                    successors = iter(direct_parents)
                    break
            else:
                if not call_stack:
                    return label
                if low_link == stack_indices[term]:
                    while len(component_stack) > low_link:
                        self[component_stack.pop()] = label
                successor_label, successor_low_link = label, low_link
                term, label, low_link, successors = call_stack.pop()
                label |= successor_label
                low_link = min(low_link, successor_low_link)


class PathFinder:
    """Finds the pairs through which a bit is inherited.

    `removed` may grow, so a bit may have no path left.
    """

    def __init__(self, theory: Theory, labels: TermLabels, removed: set[int]) -> None:
        self._theory = theory
        self._labels = labels
        self._removed = removed
        #: Per bit, the terms known to no longer inherit it, and the terms known to still inherit it.
        self._disconnected: dict[int, set[int]] = defaultdict(set)
        self._connected: dict[int, set[int]] = defaultdict(set)

    def remove_pair(self, pair: int) -> None:
        self._removed.add(pair)
        self._connected.clear()

    def find_pairs(self, inclusions: Collection[tuple[int, int]]) -> frozenset[int] | None:
        """Return the pairs on a shortest path for each (term, bit) of `inclusions`, or None if one has no
        path.
        """
        # Most calls return here after one or two steps, independent of the hierarchy depth.
        for term, bit in inclusions:
            path = self._find_path(term, bit, self._connected[bit])
            if not path:
                return None
            self._connected[bit].update(path)
        paths = (self._find_path(term, bit, ()) for term, bit in inclusions)
        return frozenset(pair for path in paths for pair in path.values() if pair is not None)

    def _find_path(self, start: int, bit: int, goals: Container[int]) -> dict[int, int | None]:
        """Return the path from `start` to a term that declares `bit` or is in `goals`; empty if there is
        none.

        The result maps each term to the pair that led to it, or None. A 0-1 BFS minimizes the number of
        pairs.
        """
        theory, disconnected = self._theory, self._disconnected[bit]
        predecessors: dict[int, tuple[int, int | None]] = {}
        queue: deque[tuple[int, int, int | None]] = deque([(start, -1, None)])
        while queue:
            term, predecessor, pair = queue.popleft()
            if term in predecessors or term in disconnected or not self._labels[term] & bit:
                continue
            predecessors[term] = predecessor, pair
            if term in goals or theory.rules.declared_bits.get(term, 0) & bit:
                path = {}
                while term in predecessors:
                    predecessor, path[term] = predecessors[term]
                    term = predecessor
                return path
            for parent in theory.parents.get(term, ()):
                queue.appendleft((parent, term, None))
            for counterpart, pair in theory.counterparts.get(term, ()):
                if pair not in self._removed:
                    queue.append((counterpart, term, pair))
        disconnected.update(predecessors)
        return {}
